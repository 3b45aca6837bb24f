"""The bare-metal driver: the instructions in its fast paths, and its size."""
import subprocess

from bench.row import Row
from support.bare_metal import boot, facts, image
from support.paths import BUILD

# Between them, each two cores have every means of counting.
CPUS = {"aarch64": ["max", "cortex-a53"], "armv7": ["cortex-a15", "max"]}
TARGETS = {"read": 25, "sample": 150, "switch": 150}
SIZE_TARGET = 6 * 1024


def costs(arch: str) -> dict[str, int]:
    """Of each path, on the core where it is longest."""
    worst: dict[str, int] = {}
    for cpu in CPUS[arch]:
        for work, cost in facts(boot(image("driver_costs", arch), arch, cpu)).items():
            worst[work] = max(int(cost), worst.get(work, 0))
    return worst


def section_bytes(arch: str, prefix: str) -> int:
    library = BUILD / f"firmware-{arch}/src/driver/libpmukit_driver.a"
    listing = subprocess.run(["size", "-A", str(library)], check=True, capture_output=True,
                             text=True).stdout
    return sum(int(line.split()[1]) for line in listing.splitlines() if line.startswith(prefix))


def measure() -> list[Row]:
    rows = []
    for arch in CPUS:
        rows += [Row(f"{arch}: {work}", cost, target=TARGETS[work.split()[0]])
                 for work, cost in sorted(costs(arch).items())]
        rows.append(Row(f"{arch}: code", section_bytes(arch, ".text"), "bytes", SIZE_TARGET))
        rows.append(Row(f"{arch}: messages and tables", section_bytes(arch, ".rodata"), "bytes"))
    return rows
