"""What a run in the lab costs its host."""
import resource

from bench.row import Row
from support.lab import run_lab

RUNS = {
    "run `true`, arm64": ["--", "true"],
    "run `true`, ARMv7": ["--cpu", "cortex-a15", "--", "true"],
    "write 10 MB and bring it back": ["--", "sh", "-c", "head -c 10000000 /dev/zero >file"],
}


def cpu_milliseconds(arguments: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_lab(*arguments).check()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def measure() -> list[Row]:
    # The least of three leaves out a first run's downloads.
    return [Row(work, min(cpu_milliseconds(arguments) for _ in range(3)), unit="ms of host CPU")
            for work, arguments in RUNS.items()]
