"""`pmukit compare` on made-up results, and on commands of this machine."""
import contextlib
import json
import os
import pty
import statistics
import subprocess

import pytest

from support import paths
from support.command import document, pmukit, refusal

NOISY = [100, 104, 97, 101, 98]


def event(runs, status="exact", name="instructions:u"):
    return {"name": name, "status": status, "reason": "why", "runs": runs,
            "value": round(statistics.mean(runs)) if runs else None}


@pytest.fixture
def saved(tmp_path):
    """A file for each list of events, or each whole document."""
    def save(*results):
        files = [tmp_path / f"{number}.json" for number in range(len(results))]
        for file, result in zip(files, results):
            body = {"events": result} if isinstance(result, list) else result
            file.write_text(json.dumps({"schema": 1, "kind": "stat"} | body))
        return files
    return save


def test_each_result_is_held_against_the_first(saved):
    files = saved([event(NOISY)], [event([101, 99, 103, 98, 100])], [event([150, 151, 149])],
                  [event([50, 51, 50, 49, 90])], [event([120])])
    first, *others = document("compare", *files)["quantities"][0]["per_subject"]
    assert (first["mean"], first["change"]) == (100, None)
    assert first["deviation"] == pytest.approx(statistics.stdev(NOISY))
    assert [other["change"]["verdict"] for other in others] == [
        "no-significant-difference", "higher", "lower", "not-tested"]
    assert others[1]["change"]["low"] < 50 == others[1]["change"]["percent"]
    assert [other["outliers"] for other in others] == [0, 0, 1, 0]
    table = pmukit("compare", *files).stdout
    assert "no significant difference" in table and "1 outlier" in table


@pytest.mark.parametrize("before, after, condition, outcome", [
    (event([100, 100]), event([103, 103]), "instructions>2%", "exceeded"),
    (event([100, 100]), event([102, 102]), "instructions>2%", "passed"),
    (event([100, 100]), event([102, 102]), " Instructions:u >= 2 % ", "exceeded"),
    (event([100]), event([103]), "instructions>2%", "exceeded"),
    (event([100]), event([90]), "instructions>2%", "passed"),
    (event([100]), event([90]), "instructions<-5%", "exceeded"),
    (event([0]), event([1]), "instructions>2%", "exceeded"),
    (event(NOISY), event([90, 120, 100]), "instructions>2%", "inconclusive"),
    (event([100, 101]), event([150, 250]), "instructions>2%", "inconclusive"),
    (event(NOISY), event([90, 111, 100]), "instructions>2%", "passed"),
    (event([100]), event([], "not-counted"), "instructions>2%", "unmeasured"),
    (event([], "unsupported"), event([100]), "instructions>2%", "unmeasured"),
    (event([100]), event([50], "partial"), "instructions>2%", "unmeasured"),
    (event([100]), event([100], name="cycles"), "instructions>2%", "unmeasured"),
    (event([100]), event([100]), "instruction>2%", "unmeasured"),
    (event([100]), event([100]), "instructions@parse>2%", "unmeasured"),
])
def test_gates(saved, before, after, condition, outcome):
    status = 0 if outcome == "passed" else 3
    result = document("compare", *saved([before], [after]), "--fail-if", condition, status=status)
    assert result["gates"][0]["outcome"] == outcome


def test_regions_are_compared_and_gated(saved):
    def run(parse):
        return {"events": [event([1000])], "regions": [
            {"name": "read", "events": [event([10])]}, {"name": "a>b", "events": [event([parse])]}]}

    files = saved(run(100), run(110))
    for where, status in ("", 0), ("@read", 0), ("@a>b", 3), ("@*", 3):
        pmukit("compare", "--fail-if", f"instructions{where}>5%", *files, status=status)


def test_metrics_of_saved_runs_have_intervals(saved):
    def run(cycles):
        return [event([100, 100, 100]), event(cycles, name="cycles:u")]

    result = document("compare", "-M", "ipc", "--fail-if", "ipc<-10%",
                      *saved(run([50, 51, 49]), run([100, 101, 99])), status=3)
    change = result["quantities"][-1]["per_subject"][1]["change"]
    assert change["low"] < -50 < change["high"] < -40


def test_ipc_can_be_gated_without_asking_for_it(saved):
    files = saved(*([event([100]), event([cycles], name="cycles:u")] for cycles in (50, 51)))
    pmukit("compare", "--fail-if", "ipc<-5%", *files)
    result = document("compare", "--fail-if", "ipc<-1%", *files, status=3)
    assert result["gates"][0]["outcome"] == "exceeded"


def test_runs_that_perf_appended(tmp_path):
    for name, counts in ("a.csv", [10, 11, 12]), ("b.csv", [20, 21]):
        (tmp_path / name).write_text("".join(f"# started on X\n\n{n};;cycles\n" for n in counts))
    subjects = document("compare", "a.csv", "b.csv", cwd=tmp_path)["quantities"][0]["per_subject"]
    assert [(each["run_count"], each["mean"]) for each in subjects] == [(3, 11), (2, 20.5)]


@pytest.mark.parametrize("name, status", [
    ("instructions", 3), ("cycles:u", 3), ("cycles:k", 0), ("page-faults", 0)])
def test_a_stuck_counter_in_perfs_output_is_no_saving(tmp_path, name, status):
    for file, count in ("a.csv", 1000), ("b.csv", 0):
        (tmp_path / file).write_text(f"{count},,{name},5000000,100.00,,\n")
    pmukit("compare", "--fail-if", f"{name}>1%", "a.csv", "b.csv", cwd=tmp_path, status=status)


def test_names_stay_text_in_markdown(saved):
    result = {"regions": [{"name": "a|<b>\n*c*", "events": [event([1])]}]}
    lines = pmukit("compare", "--markdown", *saved(result, result)).stdout.splitlines()
    assert any(line.startswith(r"| instructions:u\@a\|\<b\> \*c\* | A |") for line in lines)
    assert len({line.replace(r"\|", "").count("|") for line in lines if line.startswith("|")}) == 1


def test_commands_take_turns_after_their_warm_up(tmp_path):
    result = document("compare", "-e", "page-faults:u", "-r", "3", "-w", "1",
                      "printf a >> order", "printf b >> order; echo noise", cwd=tmp_path)
    assert (tmp_path / "order").read_text() == "ab" "ba" "ab" "ba"
    assert [each["run_count"] for each in result["quantities"][0]["per_subject"]] == [3, 3]


def test_commands_between_dashes_keep_their_arguments(tmp_path):
    result = document("compare", "-r", "1", "--", "touch", "a b", "--", "touch", "$c", cwd=tmp_path)
    assert result["subjects"] == ["touch a b", "touch $c"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["$c", "a b"]


def test_a_failing_command_spoils_no_file(tmp_path):
    report = tmp_path / "report"
    report.write_text("old")
    assert "'false' exited with 1" in refusal("compare", "-o", report, "true", "false")
    assert report.read_text() == "old"
    pmukit("compare", "-o", report, "-r", "2", "--ignore-failure", "true", "false")
    assert "time" in report.read_text()


def test_the_saved_result_of_a_failed_command_is_no_saving(saved):
    files = saved([event([100])], {"events": [event([1])], "exit_status": 139})
    assert "exited with 139" in refusal("compare", "--fail-if", "instructions>1%", *files)


def test_the_last_interval_of_an_unfinished_run_is_not_its_total(saved):
    whole, cut = saved([event([100])], {"kind": "interval", "events": [event([50])]})
    cut.write_text(f"{cut.read_text()}\n" * 2)
    assert "total is missing" in refusal("compare", whole, cut)
    cut.write_text(cut.read_text() + whole.read_text())
    pmukit("compare", "--fail-if", "instructions<-1%", whole, cut)


def test_a_result_of_schema_1_keeps_opening():
    sample = paths.ROOT / "tests/samples/metrics-v1.json"
    quantities = document("compare", sample, sample)["quantities"]
    runs = {(each["name"], each["region"]): each["per_subject"][1]["run_count"]
            for each in quantities}
    assert {runs[name, region] for name in ("time", "ipc") for region in (None, "loop")} == {2}


def test_an_interrupted_comparison_is_shown_but_passes_no_gate(tmp_path):
    run = pmukit("compare", "-w", "0", "--fail-if", "time>100000%", "true",
                 "if test -e ran; then kill -INT $PPID; sleep 1; fi; touch ran",
                 status=2, cwd=tmp_path)
    assert "interrupted" in run.stderr and "time" in run.stdout


def test_progress_is_shown_on_a_terminal_only():
    ours, theirs = pty.openpty()
    subprocess.run([paths.pmukit(), "compare", "-r", "2", "true", "true"], stderr=theirs,
                   stdout=subprocess.DEVNULL, check=True, timeout=120)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            shown += chunk
    assert b"] run 6 of 6" in shown
    assert pmukit("compare", "-r", "2", "true", "true").stderr == ""


@pytest.mark.parametrize("arguments, message", [
    (["true"], "two or more"),
    (["true", "absent.json"], "cannot read absent.json"),
    (["true", " "], "a command is empty"),
    (["--fail-if", "cycles"], "column 7: expected a limit"),
    (["--fail-if", "cycles>2"], "column 9: expected %"),
    (["--fail-if", "cycles>x%"], "column 8: expected a number"),
    (["--fail-if", "ipc<5%"], "a fall is negative"),
    (["--confidence", "0.95"], "from 50 to 99.99"),
])
def test_mistakes_are_named(arguments, message):
    assert message in refusal("compare", *arguments)
