"""The driver builds alone, with gcc and clang, and needs nothing from any library."""
import subprocess

import pytest

from support.bare_metal import boot, facts
from support.paths import BUILD, ROOT

SOURCES = sorted(set((ROOT / "src/driver").glob("*.c")) - {ROOT / "src/driver/names.c"})
FLAGS = ["-std=c11", "-ffreestanding", "-nostdlib", "-fno-pie", "-Wall", "-Wextra", "-Werror",
         f"-I{ROOT}/include", f"-I{ROOT}/src"]
GCC = {"aarch64": "aarch64-linux-gnu-gcc", "armv7": "arm-linux-gnueabihf-gcc"}
SOFT = "-mfloat-abi=soft"
CLANG32 = f"clang --target=arm-none-eabi {SOFT}"


def compile_driver(command, directory):
    subprocess.run([*command.split(), *FLAGS, "-c", *SOURCES], cwd=directory, check=True)
    return sorted(directory.glob("*.o"))


def link(arch, output, *arguments):
    subprocess.run([GCC[arch], "-nostdlib", "-static", "-Wl,--build-id=none,-z,noexecstack",
                    *arguments, "-o", output], check=True)


@pytest.mark.parametrize("arch, command", [
    ("armv7", f"{GCC['armv7']} {SOFT} -mcpu=cortex-r5 -mthumb -Os"),
    ("armv7", f"{GCC['armv7']} {SOFT} -mcpu=cortex-r52 -marm -O0"),
    ("armv7", f"{CLANG32} -mcpu=cortex-r5 -marm -O2"),
    ("armv7", f"{CLANG32} -mcpu=cortex-r52 -mthumb -Os"),
    ("aarch64", "clang --target=aarch64-none-elf -O0")])
def test_links_with_no_library(arch, command, tmp_path):
    link(arch, tmp_path / "driver.elf", "-Wl,-e,pmk_drv_init", *compile_driver(command, tmp_path))


@pytest.mark.parametrize("arch, cpu, command", [
    ("aarch64", "max", "clang --target=aarch64-none-elf -mgeneral-regs-only -mstrict-align -Os"),
    ("aarch64", "max", f"{GCC['aarch64']} -mgeneral-regs-only -mbranch-protection=standard -O2"),
    ("armv7", "cortex-a15", f"{CLANG32} -march=armv7-a -mthumb -Os"),
    ("armv7", "cortex-a7", f"{GCC['armv7']} {SOFT} -march=armv7-a -marm -O2")])
def test_other_builds_count_and_sample_too(arch, cpu, command, tmp_path):
    firmware, elf = BUILD / f"firmware-{arch}/firmware", tmp_path / "facts.elf"
    link(arch, elf, "-Wl,--defsym=image_start=0x40200000,-z,max-page-size=4096",
         f"-Wl,-T,{ROOT}/firmware/common/image.ld", *firmware.glob("**/driver_facts.c.obj"),
         *compile_driver(command, tmp_path), firmware / "libpmukit_runtime.a")
    found = facts(boot(elf, arch, cpu, shift=10))
    for way in "best", "interrupted", "polled event counter":
        value, status = found[way].split()
        assert status == "exact" and int(value) == pytest.approx(10_240_000_000, rel=1e-3)
    assert found["cycle samples"] == found["32-bit increment samples"] == "80"


def test_another_cmake_project_can_add_the_directory(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(rtos C)
        add_subdirectory({ROOT}/src/driver driver)
        add_executable(rtos rtos.c)
        target_link_libraries(rtos pmukit::driver -nostdlib -static)
    """)
    (tmp_path / "rtos.c").write_text("""
        #include <pmukit/driver.h>
        static struct pmk_drv_cpu cpu;
        void _start(void) { pmk_drv_init(&cpu, 0); }
    """)
    subprocess.run(["cmake", "-GNinja", "-Bbuild", "-DPMUKIT_TRIPLET=aarch64-linux-gnu",
                    f"--toolchain={ROOT}/cmake/bare-metal.cmake"], cwd=tmp_path, check=True)
    subprocess.run(["cmake", "--build", "build"], cwd=tmp_path, check=True)
    assert b"pmk_drv_identify" in (tmp_path / "build/rtos").read_bytes()
