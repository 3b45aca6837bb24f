"""The manual's recipe for catching a 1% regression, run as it is printed."""
import os
import re
import subprocess

from manual.pages import block_for
from support import paths

BENCHMARK = """
int main(void)
{
    volatile unsigned long sum = 0;

    for (unsigned long i = 0; i < %d; i++)
        sum += i * i;
    return 0;
}
"""


def test_the_gate_passes_the_same_work_and_fails_one_percent_more(tmp_path):
    recipe = block_for(__file__)
    environment = os.environ | {"PATH": f"{paths.LAB.parent}:{os.environ['PATH']}"}

    def run_with(rounds):
        (tmp_path / "benchmark.c").write_text(BENCHMARK % rounds)
        return subprocess.run(["sh", "-ec", recipe], cwd=tmp_path, env=environment, text=True,
                              capture_output=True, timeout=600)

    assert "cannot read baseline.json" in run_with(3_000_000).stderr
    (tmp_path / "new.json").rename(tmp_path / "baseline.json")
    same, slower = run_with(3_000_000), run_with(3_030_000)
    assert same.returncode == 0, same.stdout + same.stderr
    assert slower.returncode == 3, slower.stdout + slower.stderr
    assert 0.9 < float(re.search(r"changed by \+([\d.]+)%", slower.stderr)[1]) < 1.1
