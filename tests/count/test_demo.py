"""The first command of the README."""
import re
import subprocess

from support import paths


def test_the_demo_counts_a_program_and_a_section_of_code():
    # An idle `make` stands in, as the build is done and other tests are using its files.
    script = 'make() { :; }; . "$0"'
    done = subprocess.run(["sh", "-c", script, paths.ROOT / "scripts/demo.sh"], check=True,
                          capture_output=True, text=True, timeout=600)
    assert re.search(r"Counts for gzip.*?\d  instructions +[\d.]+  IPC", done.stdout, re.S)
    assert re.search(r"\d{7}  instructions:u \(exact\)", done.stdout)
    assert re.search(r"sort +3 +time", done.stdout)
