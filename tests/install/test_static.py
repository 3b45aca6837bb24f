"""The static commands: their libraries' licences, relinking, and a root with nothing in it."""
import json
import re
import shutil

import pytest

from support.install import VERSION, run
from support.lab import run_batch
from support.paths import BUILD, DIST, pmukit, program

TRIPLETS = {"aarch64": "aarch64-linux-gnu", "armv7": "arm-linux-gnueabihf"}
IN_EVERY_COMMAND = {"bzip2", "device-tree-compiler", "elfutils", "libiberty", "libzstd", "xz-utils",
                    "zlib"}

# A user's own version of a function of libiberty, which is under the LGPL.
CHANGED_LIBRARY = """
#include <stdio.h>
char *cplus_demangle(const char *name, int options) { return NULL; }
__attribute__((constructor)) static void greet(void) { puts("my libiberty"); }
"""

BARE = "/usr/bin/env -i /usr/bin/chroot /bare /pmukit"
COMMANDS = {
    "root": """set -e; mkdir /bare; cp /usr/local/bin/pmukit workload /bare
        for name in proc sys dev; do mkdir /bare/$name; mount --bind /$name /bare/$name; done""",
    "stat": f"{BARE} stat --json -o - -e instructions:u /workload region=2000000",
    "record": f"{BARE} record -e cycles:u -c 100000 /workload 8000000",
    "report": f"{BARE} report --json",
    "piped": f"cat /bare/perf.data | {BARE} report --json -i -",
    "doctor": f"{BARE} doctor --json --snapshot snapshot",
    "info": f"{BARE} info --json",
    "compare": f"{BARE} compare --json -r 2 -e instructions:u '/workload 1000' '/workload 900000'",
    "deleted": f"""cp workload /bare/gone; chroot /bare /gone sleep=3000 8000000 & target=$!
        until test "$(cat /proc/$target/comm)" = gone; do usleep 1000; done; rm /bare/gone
        {BARE} record -o gone.data -e cycles:u -c 100000 -p $target""",
    "left": "ls -A /bare",
    "relinked": "relinked stat --json -o counts -e instructions:u workload 2000000; cat counts",
}


def relink(arch, directory):
    """With a copy of the kit, so that nothing of the build can help."""
    kit = shutil.copytree(DIST / arch / "lib/pmukit/relink", directory / "kit")
    prefix = f"{TRIPLETS[arch]}-" if arch in TRIPLETS else ""
    run(f"{prefix}gcc", "-c", "-xc", "-", "-o", "mine.o", input=CHANGED_LIBRARY, cwd=directory)
    run("ar", "rcs", "libiberty.a", "mine.o", cwd=directory)
    others = [f"-L{BUILD}/sysroot/{arch}/usr/lib/{TRIPLETS[arch]}"] if prefix else []
    # The sysroot has a C library too, but the compiler's own goes with its start-up files.
    libc = run(f"{prefix}gcc", "-print-file-name=libc.a").strip().removesuffix("/libc.a")
    run(kit / "relink.sh", directory / "relinked", f"-L{directory}",
        *([f"-L{libc}"] if prefix else []), *others)
    return directory / "relinked"


@pytest.fixture(scope="module", params=[("aarch64", "cortex-a76"), ("armv7", "cortex-a15")],
                ids=lambda each: each[0])
def ran(request, tmp_path_factory):
    arch, cpu = request.param
    relinked = relink(arch, tmp_path_factory.mktemp(arch))
    outcomes = run_batch(COMMANDS, f"--cpu {cpu}", add=[program("workload", arch), relinked])
    outcomes["root"].check()
    return outcomes


@pytest.mark.parametrize("arch", ["host", *TRIPLETS])
def test_each_linked_library_has_its_licence_and_source(arch):
    notice = (DIST / arch / "share/doc/pmukit/THIRD-PARTY.txt").read_text()
    listed = {name: source for name, source in
              re.findall(r"^(\S+)\n    licence: .*\n    source:  (.*)", notice, re.MULTILINE)}
    assert set(listed) >= IN_EVERY_COMMAND | ({"glibc", "gcc", "jansson"} if arch != "host"
                                              else set())
    for name, source in listed.items():
        assert re.fullmatch(rf"{name}[-\d]*=\d\S+", source)
        assert f"The copyright file of {name}\n" in notice
    assert notice.count("GNU LESSER GENERAL PUBLIC LICENSE\n") >= 2
    if arch != "host":
        assert "no dynamic section" in run("readelf", "-d", pmukit(arch))


def test_the_host_command_can_be_relinked(tmp_path):
    assert run(relink("host", tmp_path), "--version").split()[:4] == [
        "my", "libiberty", "pmukit", VERSION]


def test_a_static_command_can_be_relinked(ran):
    output = ran["relinked"].check().stdout
    assert output.startswith("my libiberty\n")
    counted = json.loads(output[output.index("{"):])["events"][0]
    assert counted["value"] == pytest.approx(2_000_000, rel=0.05)


def test_stat_and_compare_need_no_tmp_shell_or_home(ran):
    region = ran["stat"].check().json()["regions"][0]
    assert region["events"][0]["value"] == pytest.approx(2_000_000, rel=0.01)
    assert len(ran["compare"].check().json()["subjects"]) == 2


def test_record_and_report_need_none(ran):
    ran["record"].check()
    report = ran["report"].check().json()
    assert report["symbols"][0]["library"] == "workload"
    assert report["symbols"][0]["samples"] == pytest.approx(80, abs=8)
    assert ran["piped"].check().json()["symbols"] == report["symbols"]


def test_doctor_and_info_need_none(ran):
    assert ran["doctor"].json()["capabilities"]["counting"] == "ok"
    assert ran["info"].check().json()["core_types"][0]["name"].startswith("Cortex-A")


def test_with_no_home_a_deleted_binary_is_not_kept_and_record_says_so(ran):
    assert "could not be kept in ~/.debug" in ran["deleted"].check().stderr
    assert set(ran["left"].stdout.split()) == {"dev", "gone.data", "perf.data", "pmukit", "proc",
                                               "snapshot", "sys", "workload"}
