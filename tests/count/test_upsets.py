"""The kernel or a limit upsets a measurement. `make stress` has the long forms of these."""
import resource

import pytest

from support import paths
from support.command import pmukit
from support.counts import MILLION, by_name, first
from support.lab import run_batch

OFF, ON = (f"echo {state} >/sys/devices/system/cpu/cpu1/online" for state in (0, 1))
RECORD = "pmukit record -q -e cycles:u -c 100000"
NINE = ",".join(["instructions:u"] * 9)


@pytest.fixture(scope="module")
def upset():
    return run_batch({
        "switch": "taskset 1 stress switch-between-reads",
        "refused": "PMUKIT_NO_REGISTERS=1 stress switch-between-reads",
        "cancelled": "stress cancelled",
        "few descriptors": "prlimit --nofile=5 pmukit info",
        "off and back": f"{RECORD} -C 1 sh -c 'taskset 2 workload 1000000; {OFF}; {ON}'",
        "on and off": f"{OFF}; pmukit stat -a -e cycles --json -o - sh -c '{ON}; {OFF}'",
        "off between passes": f"{ON}; pmukit stat -a -A --exact -e {NINE} --json -o - "
                              f"sh -c '{OFF}'",
    }, "--board big-little", [paths.program("stress"), paths.program("workload")])


def test_counts_go_on_when_user_access_is_switched_off_and_on(upset):
    seen = upset["switch"].check().json()
    regions = by_name(seen["regions"]["regions"])
    for phase in ("on", "off", "off_after_sleep", "on_again"):
        assert first(regions[phase])["status"] == "exact"
        assert MILLION <= first(regions[phase])["value"] <= seen[phase] < 3 * MILLION
    assert seen["reads_registers_again"]


def test_the_environment_can_rule_registers_out(upset):
    assert not upset["refused"].check().json()["reads_registers_again"]


def test_a_cancelled_thread_holds_no_lock_and_ends_in_no_region(upset):
    seen = upset["cancelled"].check().json()
    assert seen["has_marked"] and seen["regions"]["regions"][0]["calls"] == 1


def test_a_lack_of_descriptors_is_not_taken_for_an_answer(upset):
    assert upset["few descriptors"].status == 2
    assert "raise ulimit -n" in upset["few descriptors"].stderr


def test_a_cpu_that_is_as_it_was_by_the_end_is_still_noticed(upset):
    assert "[cpus-changed]" in upset["off and back"].check().stderr
    assert first(upset["on and off"].check().json())["reason_id"] == "cpus-changed"


def test_a_later_pass_has_values_for_the_cpus_that_stayed(upset):
    stayed, went = (cpu["events"][-1] for cpu in
                    upset["off between passes"].check().json()["per_cpu"])
    assert stayed["status"] == "exact" and stayed["value"] > 0
    assert went["reason_id"] == "pass-not-run" and "no longer there" in went["reason"]


def test_a_limit_on_file_size_is_an_error_that_leaves_the_old_file_alone(tmp_path):
    (tmp_path / "out").write_text("good")
    run = pmukit("list", "--core", "cortex-a72", "-o", "out", status=2, cwd=tmp_path,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)))
    assert "File too large" in run.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out": "good"}
