"""Every command that writes meets a closed pipe, a full disk and a limit on a file's size."""
import signal

import pytest

from stress.staging import boot

# It outlasts many intervals, and leaves a mark if it was let run to its end.
CHILD = "sh -c 'workload sleep=100 region=1000; : >/work/finished'"
SAVED = "samples/stat-v1.json"
MEASURING = {
    "stat": "stat {} " + CHILD,
    "stat --json": "stat --json {} " + CHILD,
    "stat -I": "stat -I 10 -x, {} " + CHILD,
    "stat -a -I": "stat -a -I 10 {}",
    "stat --prometheus": "stat -a -I 10 --prometheus {} " + CHILD,
    "compare": f"compare -r 2 {{}} \"{CHILD}\" true",
}
READING = {
    **{f"report {form}": f"report {form} {{}}"
       for form in ("", "--json", "--html", "--folded", "--pprof")},
    "compare of files": f"compare {{}} {SAVED} {SAVED}",
    "metrics": f"metrics -M ipc --from {SAVED} {{}}",
    "list": "list {}",
    "info": "info {}",
    "doctor": "doctor {}",
}
WRITERS = {**MEASURING, **READING}
FILE_WRITERS = {**WRITERS, "record": "record {} " + CHILD}

SET_UP = """
    pmukit record -q -g hot && mkfifo pipe && mkdir disk roomy && mount -t tmpfs -o size=64k x disk
    echo good | tee disk/out.prom >roomy/out.prom; cat /dev/zero >disk/filler; true"""
CLOSE_PIPE = "exec 3<>pipe 4>pipe 3<&-"
AFTERMATH = """
    status=$?; echo $status $(pidof workload) $(ls finished 2>/dev/null); rm -f finished
    ls {0} | grep -v filler; cat {0}/out.prom; echo good >{0}/out.prom"""


@pytest.fixture(scope="module")
def staged():
    commands = {"set up": SET_UP}
    for name, words in WRITERS.items():
        commands[f"pipe: {name}"] = (f"{CLOSE_PIPE}; pmukit {words.format('-o -')} >&4"
                                     + AFTERMATH.format("roomy"))
        commands[f"stdout: {name}"] = (f"pmukit {words.format('-o -')} >>disk/filler"
                                       + AFTERMATH.format("roomy"))
    for name, words in FILE_WRITERS.items():
        commands[f"disk: {name}"] = (f"pmukit {words.format('-o disk/out.prom')}"
                                     + AFTERMATH.format("disk"))
        commands[f"size: {name}"] = (
            f"set -o pipefail; prlimit --fsize=10 pmukit {words.format('-o roomy/out.prom')} "
            "2>&1 | cat >&2" + AFTERMATH.format("roomy"))
    commands["stderr"] = f"{CLOSE_PIPE}; pmukit stat {CHILD} 2>&4" + AFTERMATH.format("roomy")
    commands["snapshot"] = "pmukit doctor --snapshot disk/saved >&2" + AFTERMATH.format("disk")
    commands["regions"] = f"PMUKIT_REPORT=disk/out.prom {CHILD}" + AFTERMATH.format("disk")
    commands["midway"] = """
        rm disk/filler; pmukit record -e cycles:u -c 20000 -o disk/p.data workload 100000000
        echo $? $(pidof workload) >&2; pmukit report --json -i disk/p.data"""
    outcomes = boot(commands)
    outcomes["set up"].check()
    return outcomes


def status_of(outcome):
    """After checking that no child is left running, and that the old file is whole and alone."""
    ending, *files = outcome.stdout.splitlines()
    status, *rest = ending.split()
    assert rest in ([], ["finished"]) and files == ["out.prom", "good"], outcome
    return int(status)


@pytest.mark.parametrize("name", WRITERS)
def test_a_closed_pipe(staged, name):
    outcome = staged[f"pipe: {name}"]
    if name in READING and status_of(outcome) == 128 + signal.SIGPIPE:
        assert outcome.stderr == ""
    else:
        assert status_of(outcome) == 2 and "Broken pipe" in outcome.stderr
    assert ("finished" in outcome.stdout) == (CHILD in WRITERS[name])


@pytest.mark.parametrize("name", WRITERS)
def test_standard_output_on_a_full_disk(staged, name):
    outcome = staged[f"stdout: {name}"]
    assert status_of(outcome) == 2 and "No space left" in outcome.stderr


@pytest.mark.parametrize("trouble, message", [("disk", "No space left"), ("size", "too large")])
@pytest.mark.parametrize("name", FILE_WRITERS)
def test_a_file_that_cannot_be_written_leaves_the_old_one(staged, name, trouble, message):
    outcome = staged[f"{trouble}: {name}"]
    assert status_of(outcome) == 2 and message in outcome.stderr


def test_counts_that_cannot_go_to_standard_error_fail_the_command(staged):
    assert status_of(staged["stderr"]) == 2


def test_no_half_of_a_snapshot_stays(staged):
    assert status_of(staged["snapshot"]) == 2 and "No space left" in staged["snapshot"].stderr


def test_a_program_keeps_its_status_when_its_report_fails(staged):
    assert status_of(staged["regions"]) == 0 and "No space left" in staged["regions"].stderr


def test_a_profile_that_fills_the_disk_keeps_its_samples(staged):
    report = staged["midway"].json()
    assert "2" in staged["midway"].stderr.splitlines()
    assert (report["status"], report["reason_id"]) == ("partial", "write-failed")
    assert 500 < report["samples"] < 5000
