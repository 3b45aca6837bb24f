"""Holding counts against known answers."""
from support import paths
from support.lab import run_batch

MILLION = 1_000_000
BIG = 4_800_000_000
USER_ACCESS = "--sysctl kernel.perf_user_access=1"

# What a static program runs before and after main(), in user mode, and more.
START_UP = 40_000

# The emulator has one counter for all CPUs, so the kernel's work on one leaks into another's count:
# about 15,000 for a migration, and more whenever an idle CPU wakes. One CPU holds the tight limits.
LEAK = 500_000


def stat(arguments):
    return f"pmukit stat --json -o - {arguments}"


def boot(commands, options="", arch="aarch64"):
    programs = [paths.program(name, arch) for name in ("workload", "scenario", "guard")]
    return run_batch(commands, options, add=programs)


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


def first(result):
    return result["events"][0]


def assert_near(count, truth, slack=None):
    """A count is never below the loop's length, and by default within 0.01% of it."""
    assert truth <= count <= truth + (truth // 10_000 if slack is None else slack)


def assert_exact(value, truth, slack=None):
    assert (value["status"], value["reason"], value["coverage"]) == ("exact", None, 1)
    assert_near(value["value"], truth, slack)


def assert_no_value(value, status, reason_id):
    assert (value["value"], value["status"], value["reason_id"]) == (None, status, reason_id)
    assert value["reason"]
