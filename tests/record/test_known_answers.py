"""A program with 75% of its work in one function, on every kind of PMU that can sample it."""
import functools

import pytest

from support.recording import KNOWN, record_each

STORM = "pmukit record -a -c 1"


@functools.cache
def under_vpmu(mode):
    return record_each({
        "cycles": f"pmukit record {KNOWN} hot",
        "plain": "pmukit record -e inst_retired:u -c 100000 hot",
        "long": "pmukit record -e inst_retired/long/u -c 100000 hot",
        "storm": f"{STORM} true",
        "storm_plain": f"{STORM} -e inst_retired true",
        "storm_long": f"{STORM} -e inst_retired/long/ true",
    }, f"--vpmu {mode}")


@pytest.mark.parametrize("case", ["cycles", "plain", "long"])
@pytest.mark.parametrize("mode", ["v3", "v3p5"])
def test_virtual_pmu(mode, case):
    recording = under_vpmu(mode)[case]
    recording.assert_known_answer()
    assert recording.verdict == ("exact", None)
    assert not recording.report["note"]


@pytest.mark.parametrize("case", ["storm", "storm_plain", "storm_long"])
@pytest.mark.parametrize("mode", ["v3", "v3p5"])
def test_a_sample_for_every_event_ends_and_owns_up(mode, case):
    recording = under_vpmu(mode)[case]
    recording.run.check()
    assert recording.report["samples"] > 0 and recording.report["throttled"] > 0
    assert recording.verdict == ("partial", "throttled")


@pytest.mark.parametrize("options, arch", [("--cpu cortex-a15", "armv7"),
                                           ("--kernel 6.1 --board big-little", "aarch64")])
def test_other_kernels(options, arch):
    step = "migrate" if "big-little" in options else ""
    recordings = record_each({
        "plain": f"pmukit record {KNOWN} hot 8000000 {step}",
        "fp": f"pmukit record {KNOWN} -g hot 8000000 {step}",
        "dwarf": f"pmukit record {KNOWN} --call-graph dwarf hot 8000000 {step}",
    }, options, arch)
    for recording in recordings.values():
        recording.assert_known_answer()
        assert recording.verdict == ("exact", None)


@pytest.fixture(scope="module")
def big_little():
    return record_each({
        "migrating": f"pmukit record {KNOWN} hot 8000000 migrate",
        "one_cpu": f"taskset 1 pmukit record {KNOWN} -C 1 hot 8000000 migrate",
        "one_core": "pmukit record -e armv8_cortex_a55/cpu_cycles/u -c 100000 hot 8000000 migrate",
        "hotplug": f"""cpu=/sys/devices/system/cpu/cpu1/online; echo 0 >$cpu
            pmukit record {KNOWN} sh -c "hot; echo 1 >$cpu; taskset 2 hot" """,
    }, "--board big-little")


def test_both_core_types_are_in_one_profile(big_little):
    recording = big_little["migrating"]
    recording.assert_known_answer()
    assert recording.verdict == ("exact", None)
    assert len(recording.report["events"]) == 1
    assert recording.samples_by("core_types") == {
        "Cortex-A76 (armv8_cortex_a76)": pytest.approx(60, abs=2),
        "Cortex-A76 (armv8_cortex_a55)": pytest.approx(20, abs=2)}


def test_a_chosen_cpu_has_only_its_own_work(big_little):
    symbols = big_little["one_cpu"].samples_by("symbols")
    assert abs(symbols["hot"] - 60) <= 2 and "cold" not in symbols
    assert big_little["one_cpu"].verdict == ("exact", None)


def test_an_event_of_one_core_type_says_what_it_missed(big_little):
    assert abs(big_little["one_core"].report["samples"] - 20) <= 2
    assert big_little["one_core"].verdict == ("partial", "cpus-uncovered")


def test_a_cpu_that_came_online_is_owned_up_to(big_little):
    assert big_little["hotplug"].verdict == ("partial", "cpus-changed")
