"""Each way that the guide gives of building the virtual PMU into another program."""
import re
import subprocess

import pytest

from support.paths import DIST, ROOT

EMULATOR = """
#include <pmukit/vpmu.h>

static struct pmk_vpmu_soft soft;
static struct pmk_vpmu vpmu;

static uint64_t guest(bool write, uint16_t reg, uint64_t value)
{
    struct pmk_vpmu_access access = { .reg = reg, .el = 1, .write = write, .value = value };

    return pmk_vpmu_emulate(&vpmu, &access) == PMK_VPMU_DONE ? access.value : 0;
}

int main(void)
{
    struct pmk_vpmu_config config = { .mode = PMK_VPMU_V3 };

    pmk_vpmu_soft_init(&soft, (uint16_t[]){ PMK_EVENT_CPU_CYCLES }, 1);
    pmk_vpmu_init(&vpmu, &config, &soft.backend);
    pmk_vpmu_load(&vpmu, &soft.backend);
    guest(true, PMK_VPMU_SYSREG(3, 3, 9, 12, 0), 1);
    guest(true, PMK_VPMU_SYSREG(3, 3, 9, 12, 1), 1U << PMK_CYCLE_COUNTER);
    pmk_vpmu_soft_add(&soft, PMK_EVENT_CPU_CYCLES, 0, 42);
    return guest(false, PMK_VPMU_SYSREG(3, 3, 9, 13, 0), 0);
}
"""


# Short enums are the default of arm-none-eabi-gcc.
@pytest.mark.parametrize("enums", ["-fno-short-enums", "-fshort-enums"])
def test_an_emulator_links_the_installed_archive(tmp_path, enums):
    subprocess.run(["cc", enums, f"-I{DIST}/host/include", "-xc", "-", f"-L{DIST}/host/lib",
                    "-lpmukit_vpmu", "-o", tmp_path / "emulator"],
                   input=EMULATOR, text=True, check=True)
    assert subprocess.run([tmp_path / "emulator"]).returncode == 42


@pytest.mark.parametrize("arch, compiler", [
    ("aarch64", "aarch64-linux-gnu-gcc"), ("armv7", "arm-linux-gnueabihf-gcc -mfloat-abi=soft")])
def test_the_freestanding_archive_has_every_function_and_needs_nothing(tmp_path, arch, compiler):
    include = DIST / "firmware/include"
    headers = "".join((include / "pmukit" / name).read_text() for name in ("driver.h", "vpmu.h"))
    functions = re.findall(r"^\w[\w *]*?\b(pmk_\w+)\(", headers, re.M)
    assert {"pmk_drv_name_event", "pmk_vpmu_hardware_init"} <= set(functions)
    source = ("#include <pmukit/driver.h>\n#include <pmukit/vpmu.h>\n"
              f"void *all[] = {{ {', '.join(functions)} }};\nvoid _start(void) {{}}\n")
    subprocess.run([*compiler.split(), "-ffreestanding", "-nostdlib", "-static", "-fno-lto",
                    f"-I{include}", "-xc", "-", f"-L{DIST}/firmware/lib/{arch}",
                    "-lpmukit_freestanding", "-o", tmp_path / "image"],
                   input=source, text=True, check=True)


def test_a_cmake_project_adds_the_two_directories(tmp_path):
    (tmp_path / "main.c").write_text(EMULATOR + "void *back_end = pmk_vpmu_hardware_init;\n")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(hypervisor C)
        add_subdirectory({ROOT}/src/driver driver)
        add_subdirectory({ROOT}/src/vpmu vpmu)
        add_executable(hypervisor main.c)
        target_link_libraries(hypervisor pmukit::vpmu_hardware)
    """)
    for arguments in (["-GNinja", "-Bout", "-DCMAKE_SYSTEM_NAME=Linux",
                       "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc"], ["--build", "out"]):
        subprocess.run(["cmake", *arguments], cwd=tmp_path, check=True)
