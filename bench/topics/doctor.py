"""What the doctor's tests of a CPU cost, and its check of a device tree."""
import resource
import subprocess
from pathlib import Path

from bench.row import Row
from pmukit_lab import arch, kernel
from support.lab import run_batch
from support.paths import pmukit

CPU_TARGET_US, TREE_TARGET_US = 30_000, 20_000


def slowest_cpu(options: str) -> Row:
    run = run_batch({"doctor": "pmukit doctor --json"},
                    f"{options} --sysctl kernel.perf_user_access=1")["doctor"].check()
    return Row(f"test a CPU, the slowest: {options}",
               max(cpu["microseconds"] for cpu in run.json()["tests"]["cpus"]), "us", CPU_TARGET_US)


def host_microseconds(tree: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([pmukit(), "doctor", "--dtb", tree], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1e6 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def lab_microseconds(tree: Path) -> float:
    command = f"pmukit stat --json -o /dev/stderr -e task-clock -- pmukit doctor --dtb {tree.name}"
    run = run_batch({"doctor": f"{command} 2>&1 >/dev/null"}, add=[tree])["doctor"].check()
    return float(run.json()["events"][0]["value"]) / 1000


def measure() -> list[Row]:
    trees = [tree for machine in (arch.AARCH64, arch.ARMV7)
             for tree in kernel.fetch(machine).device_trees.rglob("*.dtb")]
    largest = max(trees, key=lambda tree: tree.stat().st_size)
    return [
        *(slowest_cpu(options) for options in
          ("--cpus 2", "--cpus 16", "--cpus 2 --vpmu v3p5", "--cpus 2 --board wrong-irq")),
        Row(f"--dtb on the host, the slowest of {len(trees):,} trees",
            max(map(host_microseconds, trees)), "us of CPU", TREE_TARGET_US),
        Row(f"--dtb in the lab, the largest tree ({largest.stat().st_size // 1024} KiB)",
            lab_microseconds(largest), "us", TREE_TARGET_US),
    ]
