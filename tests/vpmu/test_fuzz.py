"""A short, seeded run of the libFuzzer target. PMUKIT_FUZZ_SECONDS makes it a long one."""
import os
import re
import subprocess

from support.paths import ROOT

TARGET = ROOT / "tests/unit/vpmu"


def test_no_input_parts_the_virtual_pmu_from_the_reference(tmp_path):
    sources = [path for path in (ROOT / "src/vpmu").glob("*.c") if path.name != "hardware.c"]
    sources += [TARGET / name for name in ("fuzz_vpmu.c", "scenario.c", "reference.c")]
    subprocess.run(["clang", "-g", "-O1", "-fsanitize=fuzzer,address,undefined",
                    "-fno-sanitize-recover=all", f"-I{ROOT}/include", f"-I{ROOT}/src", *sources,
                    "-lz", "-o", tmp_path / "fuzz_vpmu"], check=True)
    seconds = os.environ.get("PMUKIT_FUZZ_SECONDS")
    length = f"-max_total_time={seconds}" if seconds else "-runs=4000"
    run = subprocess.run(["./fuzz_vpmu", "-seed=1", "-len_control=0", "-max_len=400", length],
                         cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-4000:]
    assert int(re.findall(r"cov: (\d+)", run.stderr)[-1]) > 500
