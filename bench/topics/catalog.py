"""What the catalog costs: its size, and `stat` on a command that does nothing."""
import subprocess

from bench.row import Row
from support import paths
from support.lab import run_batch

# A tenth of what `perf stat -e instructions,cycles` takes.
STAT_TARGET = 4_480_000

OPTIONS = {
    "two aliases": "-e instructions,cycles",
    "an event of the core's own list": "-e l2d_cache_refill_rd",
    "`-M ipc`": "-M ipc",
    "`-M topdown`": "-M topdown",
}


def catalog_bytes() -> int:
    objects = sorted(paths.BUILD.glob("aarch64/src/catalog/**/*.o"))
    sizes = subprocess.check_output(["aarch64-linux-gnu-size", "--totals", *objects], text=True)
    return int(sizes.splitlines()[-1].split()[3])


def measure() -> list[Row]:
    # In the lab a nanosecond is an instruction, and a clock takes none of the counters.
    timed = "pmukit stat --json -o - -r 5 -e task-clock"
    outcomes = run_batch({work: f"{timed} pmukit stat {options} true"
                          for work, options in OPTIONS.items()}, "--cpu neoverse-n1")
    costs = {work: min(outcome.json()["events"][0]["runs"]) for work, outcome in outcomes.items()}
    return [Row("tables and their code, arm64", catalog_bytes(), "bytes", 400_000),
            *(Row(f"`stat` with {work}", cost, target=STAT_TARGET) for work, cost in costs.items())]
