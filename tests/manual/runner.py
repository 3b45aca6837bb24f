"""Run the manual's blocks: each page's in order on the host, and then the lab's, in few boots."""
import os
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

from manual.likeness import split_session
from support import paths
from support.lab import BOOT_TIMEOUT, Outcome, run_batch
from support.paths import BUILD, DIST, ROOT

FRAMES = Path(__file__).with_name("frames")
WARNINGS = ["-O2", "-Wall", "-Wextra", "-Wshadow", "-Wformat=2", "-Werror"]
COMPILERS = {
    "host": ["cc", f"-I{DIST}/host/include"],
    "lab": ["aarch64-linux-gnu-gcc", f"-I{DIST}/aarch64/include"],
    "bare-metal": ["aarch64-linux-gnu-gcc", f"-I{DIST}/firmware/include", f"-I{ROOT}/firmware",
                   f"-I{ROOT}/src", "-ffreestanding", "-fno-pie", "-mgeneral-regs-only",
                   "-mstrict-align"],
}
LIBRARIES = {
    "host": [DIST / "host/lib/libpmukit.a", DIST / "host/lib/libpmukit_vpmu.a"],
    "lab": ["-s", DIST / "aarch64/lib/libpmukit.a"],
    "bare-metal": ["-nostdlib", "-static", f"-Wl,-T,{ROOT}/firmware/common/image.ld",
                   "-Wl,--defsym=image_start=0x40200000,--build-id=none,-z,noexecstack",
                   "-Wl,-z,max-page-size=4096",
                   DIST / "firmware/lib/aarch64/libpmukit_freestanding.a",
                   BUILD / "firmware-aarch64/firmware/libpmukit_runtime.a"],
}
# What the pages' commands take as given in the lab.
PROPS = {"program": BUILD / "aarch64/examples/section", "workload": paths.program("workload"),
         "hot": paths.program("hot")}
CHECK_TREE = """
dtc -o board.dtb board.dts 2>dtc.log || true
if grep . dtc.log; then exit 1; fi
pmukit doctor --dtb board.dtb --require counting,sampling | tee doctor.log
grep -q '^No fault found' doctor.log
"""


def run_blocks(blocks, scratch):
    """The outcome of each, with standard error in its standard output."""
    outcomes, boots = {}, defaultdict(dict)
    for block in blocks:
        directory = scratch / "host" / block.page.stem
        if not directory.exists():
            _mirror_checkout(directory)
        if block.check.file:
            (directory / block.check.file).write_text(block.text)
        if block.language == "dts":
            (directory / "board.dts").write_text(_framed(block, block.text))
        if block.language == "c" and (failure := _compile(block, directory)):
            outcomes[block] = failure
        elif block.check.place == "lab":
            boots[block.check.lab_options][block] = directory
        else:
            outcomes[block] = _on_host(["sh", "-c", _script(block)], directory)
    for number, (options, directories) in enumerate(boots.items()):
        outcomes |= _in_lab(options, directories, scratch / f"boot{number}/pages")
    return outcomes


def _mirror_checkout(directory):
    """Make a directory like the top of the checkout, where new files do no harm."""
    for name in "build", "home", "guards":
        (directory / name).mkdir(parents=True)
    for entry in *ROOT.glob("[!.]*"), *BUILD.iterdir():
        link = directory / entry.relative_to(ROOT)
        if not link.exists():
            link.symlink_to(entry)
    _write_program(directory / "guards/sudo", "echo 'no sudo on the host' >&2; exit 1")


def _write_program(path, commands):
    path.write_text(f"#!/bin/sh\n{commands}\n")
    path.chmod(0o755)


def _program_name(block):
    return f"block{block.line}"


def _framed(block, source):
    if not block.check.frame:
        return source
    frame = FRAMES / f"{block.check.frame}.{block.language}.in"
    return frame.read_text().replace("@BLOCK@", source)


def _compile(block, directory):
    """None, or the outcome of the compiler if it failed."""
    place = block.check.place
    source = f'#line {block.line + 1} "{block.page}"\n{block.text}'
    (directory / "block.c").write_text(_framed(block, source))
    outcome = _on_host([*COMPILERS[place], *WARNINGS, "block.c", *LIBRARIES[place],
                        "-o", _program_name(block)], directory)
    return outcome if outcome.status else None


def _script(block):
    if block.check.place == "bare-metal":
        # An image has no exit status, so its frame prints the verdict.
        options = " ".join(block.check.lab_options)
        own = (f"pmukit-lab {options} --image {_program_name(block)} >console.log\n"
               "cat console.log; grep -q ^passed console.log")
    else:
        own = {"sh": block.text, "console": split_session(block.text)[0],
               "c": f"./{_program_name(block)}", "dts": CHECK_TREE}.get(block.language, "")
    return f"exec 2>&1; set -e\n{block.check.commands}\n{own}"


def _on_host(command, directory):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    environment = inherited | {
        "PATH": f"{directory}/guards:{paths.LAB.parent}:{os.environ['PATH']}",
        "HOME": str(directory / "home"),
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")}
    done = subprocess.run(["timeout", str(BOOT_TIMEOUT), *command], cwd=directory, env=environment,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    return Outcome(done.returncode, done.stdout, b"")


def _in_lab(options, directories, pages):
    """Each page has a directory there too, with the host's files that its commands name."""
    pages.mkdir(parents=True)
    _write_program(pages / "sudo", 'exec "$@"')
    for name, program in PROPS.items():
        shutil.copy(program, pages / name)
    commands = {}
    for block, directory in directories.items():
        script, inside = _script(block), pages / f"{block.page.stem}.d"
        commands[block] = f"cd pages/{inside.name}\n{script}"
        if not inside.exists():
            inside.mkdir()
            commands[block] = (f"ln -s ../program pages/{inside.name}/\n"
                               f"sysctl -q kernel.perf_user_access=0\n{commands[block]}")
        for word in set(re.findall(r"[\w.-]+", script)) - set(PROPS):
            if (directory / word).is_file():
                shutil.copy(directory / word, inside)
    return run_batch(commands, ["--quiet", *options], [pages])
