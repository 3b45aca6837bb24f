"""The virtual PMU links with no C library and no compiler run-time, and has no global state."""
import subprocess

import pytest

from support.paths import ROOT

COMPILERS = {
    "gcc for AArch64": "aarch64-linux-gnu-gcc -mgeneral-regs-only -O2",
    "gcc for ARMv7": "arm-linux-gnueabihf-gcc -march=armv7-a -mfloat-abi=soft -Os",
    "clang for AArch64": "clang --target=aarch64-none-elf -mgeneral-regs-only -O0",
    "clang for ARMv7": "clang --target=armv7a-none-eabi -mfloat-abi=soft -O2",
}


@pytest.mark.parametrize("compiler", COMPILERS)
def test_it_needs_nothing_but_the_driver_for_its_hardware_back_end(tmp_path, compiler):
    subprocess.run([*COMPILERS[compiler].split(), "-std=c11", "-Wall", "-Wextra", "-Werror",
                    "-ffreestanding", "-fno-pie", "-fno-stack-protector", f"-I{ROOT}/include",
                    f"-I{ROOT}/src", "-c", *(ROOT / "src/vpmu").glob("*.c")],
                   cwd=tmp_path, check=True)
    listing = subprocess.run(["aarch64-linux-gnu-nm", "-P", "-A", *tmp_path.glob("*.o")],
                             check=True, capture_output=True, text=True).stdout
    symbols = [line.split()[:3] for line in listing.splitlines()]
    defined = {name for _, name, kind in symbols if kind == "T"}
    assert len(defined) > 20 and all(name.startswith("pmk_vpmu_") for name in defined)
    for file, name, kind in symbols:
        assert kind not in "bBdDC" or name.startswith("$"), f"{name} is writable"
        if kind == "U" and name not in defined:
            assert file.endswith("hardware.o:") and name.startswith("pmk_drv_"), (file, name)
