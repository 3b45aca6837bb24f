"""The manual's rules give the right answers, by Prometheus's own evaluator."""
import json
import subprocess

from manual.pages import block_for
from support.fleet import tool


def counter(event, status, values):
    return {"series": f'pmukit_events_total{{instance="a",core_type="X",event="{event}",'
                      f'status="{status}"}}', "values": values}


def answer(record, *samples):
    return {"expr": record, "eval_time": "20m", "exp_samples": [
        {"labels": f'{record}{{instance="a",{label}}}', "value": value}
        for label, value in samples]}


def alert(name, time, *labels):
    return {"alertname": name, "eval_time": time,
            "exp_alerts": [{"exp_labels": each} for each in labels]}


def test_the_rules_of_the_manual(tmp_path):
    (tmp_path / "rules.yml").write_text(block_for(__file__))
    (tmp_path / "test.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": [{
        "interval": "1m",
        "input_series": [
            counter("cycles", "exact", "0+60x20"), counter("cycles", "estimated", "0+0x20"),
            counter("instructions", "exact", "0+60x20"),
            counter("instructions", "estimated", "0+60x20"),
            {"series": 'pmukit_event_status{status="unsupported"}', "values": "1+0x20"},
            {"series": 'pmukit_event_status{status="exact"}', "values": "1+0x20"},
            {"series": 'pmukit_written_timestamp_seconds{file="f"}', "values": "0+60x9 540+0x10"}],
        "promql_expr_test": [
            answer("instance_core_type:pmukit_instructions_per_cycle:rate5m", ('core_type="X"', 2)),
            answer("instance_event:pmukit_inexact_share:rate5m", ('event="cycles"', 0),
                   ('event="instructions"', 0.5))],
        "alert_rule_test": [alert("PmukitHasNoValue", "20m", {"status": "unsupported"}),
                            alert("PmukitIsStale", "9m"),
                            alert("PmukitIsStale", "20m", {"file": "f"})]}]}))
    done = subprocess.run([tool("promtool"), "test", "rules", "test.yml"], cwd=tmp_path, text=True,
                          capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
