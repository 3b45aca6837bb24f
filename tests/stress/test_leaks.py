"""Nothing grows with the number of opens, threads or intervals."""
import json
import os
import subprocess

import pytest

from stress.staging import boot
from support import paths
from support.counts import USER_ACCESS

KINDS = ["counters", "samplers", "failures", "threads"]
LAB_ROUNDS = int(os.environ.get("PMUKIT_STRESS_LAB_ROUNDS", 5000))


def assert_no_growth(seen):
    assert [seen[name] for name in ("descriptors", "mappings", "threads", "pinned_kb")] == [0] * 4
    # What libc keeps in its caches. The least leak, 32 bytes in each of 1,000 rounds, is more.
    assert seen["heap_bytes"] < 20_000 and seen["mapped_kb"] < 500


@pytest.mark.parametrize("kind", KINDS)
def test_100_000_rounds_on_software_events(kind):
    events = "task-clock,page-faults"
    done = subprocess.run([paths.program("stress", "host"), f"leak-{kind}"], check=True,
                          env={**os.environ, "STRESS_EVENTS": events, "PMUKIT_EVENTS": events},
                          capture_output=True)
    assert_no_growth(json.loads(done.stdout))


@pytest.fixture(scope="module")
def in_lab():
    return boot({kind: f"STRESS_ROUNDS={LAB_ROUNDS} stress leak-{kind}" for kind in KINDS},
                USER_ACCESS)


@pytest.mark.parametrize("kind", KINDS)
def test_on_the_pmu_with_its_pages_mapped(in_lab, kind):
    assert_no_growth(in_lab[kind].check().json())


def test_the_polling_thread_comes_and_goes():
    outcomes = boot({"polled": f"STRESS_ROUNDS={LAB_ROUNDS} stress leak-counters"},
                    "--board no-irq")
    assert_no_growth(outcomes["polled"].check().json())


FORMS = {"table": "", "csv": "-x,", "json": "--json", "prometheus": "--prometheus",
         "metrics": "-M ipc -A --json"}
INTERVAL_MS, SECONDS = 10, 20


@pytest.fixture(scope="module")
def watched():
    return boot({name: f"""
        pmukit stat -a -I {INTERVAL_MS} -e instructions,cycles,cpu-clock {flags} -o out.prom &
        footprint() {{ awk '/RssAnon/ {{print $2}}' /proc/$!/status; ls /proc/$!/fd | wc -l; }}
        sleep 2; footprint
        sleep {SECONDS}; footprint
        awk '/^voluntary/ {{print $2}}' /proc/$!/status
        kill -INT $! && wait $! && grep -q instructions out.prom && rm out.prom
        """ for name, flags in FORMS.items()})


@pytest.mark.parametrize("form", FORMS)
def test_2000_intervals_leave_memory_flat(watched, form):
    early_kb, early_descriptors, late_kb, late_descriptors, sleeps = map(
        int, watched[form].check().stdout.split())
    assert sleeps >= SECONDS * 1000 // INTERVAL_MS
    assert late_descriptors == early_descriptors
    assert late_kb <= early_kb + 24
