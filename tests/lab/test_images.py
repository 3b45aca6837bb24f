"""--image, and the ends of a run that need no Linux: the timeout and being killed."""
import os
import select
import subprocess

import pytest

from pmukit_lab.arch import ARMV7
from support import paths
from support.lab import run_lab

# Prints its exception level, then the first 16 KiB of RAM, where QEMU puts the device tree.
AARCH64_IMAGE = """
    .global _start
_start: mov x1, 0x09000000
    mrs x2, CurrentEL
    lsr x0, x2, 2
    add x0, x0, '0'
    strb w0, [x1]
#ifdef HANG
1:  wfi
    b 1b
#endif
    mov x3, 0x40000000
2:  ldrb w0, [x3], 1
    strb w0, [x1]
    tbz x3, 14, 2b
    ldr x0, =0x84000008
    cmp x2, 4
    bne 3f
    hvc 0
3:  smc 0
"""
ARMV7_IMAGE = """
    .arch_extension virt
    .global _start
_start: mov r1, #0x09000000
    mov r0, #'7'
    strb r0, [r1]
    ldr r0, =0x84000008
    hvc #0
"""
BARE = ["-nostdlib", "-static", "-Wl,-N,-Ttext=0x40400000,--build-id=none,-z,noexecstack"]


@pytest.fixture(scope="module")
def image(build):
    return build("image.S", AARCH64_IMAGE, *BARE)


@pytest.fixture(scope="module")
def hanging_image(build):
    return build("image.S", AARCH64_IMAGE, "-DHANG", *BARE)


def test_the_console_is_stdout_and_the_image_gets_its_board_and_arguments(image):
    outcome = run_lab("-q", "--image", image, "--append", "a, b", "--board", "big-little").check()
    assert outcome.raw_stdout[:5] == b"1\xd0\x0d\xfe\xed"
    assert len(outcome.raw_stdout) == 1 + 16384
    assert b"a, b\0" in outcome.raw_stdout and b"arm,cortex-a55-pmu" in outcome.raw_stdout
    assert outcome.stderr == ""


def test_a_device_tree_of_ones_own(image, tmp_path):
    source = b'/dts-v1/; / { model = "my board"; #address-cells = <2>; #size-cells = <2>; };'
    subprocess.run(["dtc", "-o", tmp_path / "my.dtb"], input=source, check=True)
    assert b"my board" in run_lab("--image", image, "--dtb", tmp_path / "my.dtb").check().raw_stdout


def test_el2(image):
    assert run_lab("--image", image, "--el2").check().stdout[0] == "2"


def test_an_armv7_image(build):
    image = build("image.S", ARMV7_IMAGE, "-marm", *BARE, arch=ARMV7)
    assert run_lab("--cpu", "cortex-a15", "--image", image).check().stdout == "7"


def test_verbose_shows_qemus_command(image):
    assert "-icount shift=0" in run_lab("-v", "--image", image).check().stderr


def test_qemus_own_complaint_is_shown(image):
    outcome = run_lab("--cpu", "cortex-z1", "--image", image)
    assert outcome.status == 125
    assert "cortex-z1" in outcome.stderr


def test_the_timeout_is_124(hanging_image):
    outcome = run_lab("--timeout", "0.5", "--image", hanging_image)
    assert outcome.status == 124
    assert "stopped after 0.5 s" in outcome.stderr


def test_qemu_ends_even_if_the_lab_is_killed_outright(hanging_image, tmp_path):
    with subprocess.Popen([paths.LAB, "--el3", "--image", hanging_image], stdout=subprocess.PIPE,
                          env={**os.environ, "TMPDIR": str(tmp_path)}) as lab:
        level = lab.stdout.read(1)
        with open(f"/proc/{lab.pid}/task/{lab.pid}/children") as children:
            qemu = os.pidfd_open(int(children.read()))
        lab.kill()
    ended, _, _ = select.select([qemu], [], [], 120)
    os.close(qemu)
    assert ended
    assert level == b"3"
