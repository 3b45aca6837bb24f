"""The bare-metal driver's dump, as consoles and terminal programs deliver it."""
import pytest

from support import paths
from support.bare_metal import boot, image
from support.report import report, samples_of, warnings_of

STORED = (paths.ROOT / "tests/driver/samples-v1.txt").read_text()
LINES = STORED.splitlines(keepends=True)


def json_of(log, *options):
    raw = log if isinstance(log, bytes) else log.encode()
    return report("--json", "-", *options, stdin=raw).check().json()


@pytest.mark.parametrize("arch, cpu", [("aarch64", "cortex-a53"), ("armv7", "cortex-a15")])
def test_a_dump_opens_with_its_elf_file_and_no_other(arch, cpu):
    console = boot(image("tasks", arch), arch, cpu)
    document = json_of(console, "--elf", image("tasks", arch))
    assert (document["event"], document["status"]) == ("cpu_cycles", "exact")
    assert samples_of(document) == {"cpu_spin": 80}
    assert samples_of(document, "threads") == {"task 0": 60, "task 1": 20}
    assert document["core_types"][0]["name"].lower() == cpu

    other = json_of(console, "--elf", paths.firmware(f"selftest-{arch}.elf"))
    assert samples_of(other) == {"[unknown]": 80} and warnings_of(other) == ["build-id-mismatch"]


@pytest.mark.parametrize("log", [
    STORED.replace("\n", "\r\n"), STORED.replace("\n", "\r"), "\ufeff" + STORED, STORED.upper(),
    STORED.replace(" ", " \t"), STORED.encode("utf-16"), STORED.rstrip(),
    "".join(f"[12:00:01] {line}the end is near\n\n" for line in LINES),
    STORED.replace(" pc=", " newer=0x1 pc="),
], ids=range(9))
def test_every_way_to_save_it_gives_the_same(log):
    assert json_of(log) == json_of(STORED)
    assert json_of(log)["samples"] == 80


@pytest.mark.parametrize("log, samples, reason_id", [
    ("".join(LINES[:-11]), 70, "file-truncated"),
    ("".join(LINES[:20] + LINES[21:]), 79, "file-truncated"),
    (STORED.replace("dropped=0x0", "dropped=0x5"), 80, "samples-lost"),
    (STORED.replace("periods=0x1", "periods=0x3", 1), 80, "overflow-late"),
    (STORED.replace("value=0x5b", "value=0x6b"), 80, "shortfall"),
    (STORED.replace("status=0x0", "status=0x1"), 80, "count-partial"),
], ids=range(6))
def test_a_dump_that_is_not_whole_says_why(log, samples, reason_id):
    document = json_of(log)
    assert (document["samples"], document["status"], document["reason_id"]) == (
        samples, "partial", reason_id)


def test_a_newer_version_is_refused():
    outcome = report("-", stdin=STORED.replace("version=0x1", "version=0x2").encode())
    assert outcome.status == 2 and "version 2" in outcome.stderr
