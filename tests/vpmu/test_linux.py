"""Debian's own kernel, with stock perf and with pmukit, as a guest of the monitor."""
import functools

import pytest

from support import paths
from support.lab import run_batch

INSTRUCTIONS = "armv8_pmuv3/inst_retired/"
LONG = "armv8_pmuv3/inst_retired,long/"
EVENTS = {"cycles": "cycles:u", "instructions": INSTRUCTIONS + "u", "long": LONG + "u"}
SHORT_LOOP, LONG_LOOP = 80_000_000, 4_800_000_000

# A Cortex-A53 has neither CHAIN nor 64-bit counters here; `max` has PMMIR of its own.
HOST_OF = {"v3": "cortex-a53", "v3p4": "max", "v3p5": "cortex-a53",
           "absent": "cortex-a76", "raz": "cortex-a76"}


def stat(instructions):
    return f"perf stat -x, -e {','.join(EVENTS.values())} vpmu_loop {instructions}"


def record(arguments):
    return (f"perf record -q -B -N --no-bpf-event -o /tmp/perf.data {arguments} && "
            "perf script -i /tmp/perf.data -F period | wc -l")


HARSHEST = {"harsh": record(f"-a -c 1 -e {INSTRUCTIONS} true"),
            "harsh long": record(f"-a -c 1 -e {LONG} true")}
OURS = {
    "pmukit stat": "pmukit stat --json -o /dev/stdout -e cycles:u,instructions:u,r11:u "
                   f"vpmu_loop {SHORT_LOOP}",
    "read": "sysctl -q kernel.perf_user_access=1 && vpmu_loop 8000000 instructions:u",
}
KNOWN_ANSWERS = {
    **OURS,
    "short stat": stat(SHORT_LOOP),
    "long stat": stat(LONG_LOOP),
    **{name: record(f"-c 100000 -e {event} vpmu_loop 8000000") for name, event in EVENTS.items()},
}
# The harshest come last, as the kernel then lowers its limit on the rate of samples.
COMMANDS_OF = {"v3": KNOWN_ANSWERS, "v3p4": HARSHEST, "v3p5": KNOWN_ANSWERS | HARSHEST,
               "absent": OURS, "raz": OURS}


@functools.cache
def guest(mode):
    peers = "" if COMMANDS_OF[mode] is OURS else "--peers"
    return run_batch(COMMANDS_OF[mode], f"--vpmu {mode} --cpu {HOST_OF[mode]} {peers}",
                     add=[paths.program("vpmu_loop")])


@pytest.mark.parametrize("mode", ["v3", "v3p5"])
@pytest.mark.parametrize("name, truth", [("short stat", SHORT_LOOP), ("long stat", LONG_LOOP)])
def test_perf_counts_a_known_loop(mode, name, truth):
    rows = guest(mode)[name].check().stderr.splitlines()
    assert [int(row.split(",")[0]) for row in rows] == [pytest.approx(truth, rel=0.001)] * 3


@pytest.mark.parametrize("mode", ["v3", "v3p5"])
@pytest.mark.parametrize("event", EVENTS)
def test_perf_samples_a_known_loop(mode, event):
    assert int(guest(mode)[event].check().stdout) == pytest.approx(80, abs=2)


@pytest.mark.parametrize("mode", ["v3p4", "v3p5"])
@pytest.mark.parametrize("name", HARSHEST)
def test_a_period_of_one_ends_with_samples(mode, name):
    assert int(guest(mode)[name].check().stdout) > 100


@pytest.mark.parametrize("mode", ["v3", "v3p5"])
def test_pmukit_counts_exactly_and_reads_the_registers(mode):
    events = guest(mode)["pmukit stat"].check().json()["events"]
    assert [(event["value"], event["status"]) for event in events] == [
        (pytest.approx(SHORT_LOOP, rel=0.001), "exact")] * 3
    count, *how = guest(mode)["read"].check().stdout.split()
    assert (int(count), how) == (pytest.approx(8_000_000, rel=0.0001), ["exact", "registers"])


def test_pmukit_says_that_an_absent_pmu_is_no_hardware_support():
    events = guest("absent")["pmukit stat"].json()["events"]
    assert [event["status"] for event in events] == ["unsupported"] * 3
    assert all("no hardware support" in event["reason"] for event in events)


def test_pmukit_takes_nothing_for_exact_on_a_pmu_that_reads_as_zero():
    events = guest("raz")["pmukit stat"].json()["events"]
    assert [(event["value"], event["status"]) for event in events] == [(None, "implausible")] * 3
    assert guest("raz")["read"].check().stdout.split()[1] == "inexact"


def test_a_second_cpu_samples_also_after_it_has_been_off():
    online = "/sys/devices/system/cpu/cpu1/online"
    seen = run_batch({
        "off and on": f"echo 0 >{online} && nproc && echo 1 >{online} && nproc",
        "record": record(f"-c 100000 -e {LONG}u taskset 2 vpmu_loop 8000000"),
        "interrupts": "grep arm-pmu /proc/interrupts",
    }, "--vpmu v3 --cpus 2 --peers", add=[paths.program("vpmu_loop")])
    assert seen["off and on"].check().stdout.split() == ["1", "2"]
    assert int(seen["record"].check().stdout) >= 78
    assert int(seen["interrupts"].check().stdout.split()[2]) >= 78
