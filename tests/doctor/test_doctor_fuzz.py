"""A short, seeded run of the libFuzzer target. PMUKIT_FUZZ_SECONDS makes it a long one."""
import os
import re
import subprocess
from pathlib import Path

from support.doctor import board, compile_tree, madt, pmu, write_files
from support.paths import DIST, ROOT

SAMPLE = Path(__file__).with_name("snapshot-v1")
LIVE_ONLY = ("exam.c", "exam_cpu.c", "snapshot.c")


def test_no_tree_table_configuration_or_snapshot_crashes_the_doctor(tmp_path):
    sources = [path for path in (ROOT / "src/doctor").glob("*.c") if path.name not in LIVE_ONLY]
    sources += [ROOT / name for name in ("src/cause/drivers.c", "src/base/arena.c",
                                         "tests/unit/doctor/fuzz_doctor.c")]
    subprocess.run(["clang", "-g", "-fsanitize=fuzzer,address,undefined", "-D_GNU_SOURCE",
                    "-fno-sanitize-recover=all", f"-I{ROOT}/include", f"-I{ROOT}/src", *sources,
                    DIST / "host/lib/libpmukit.a", "-lfdt", "-lz", "-ljansson",
                    "-o", tmp_path / "fuzz_doctor"], check=True)
    spis = pmu("arm,cortex-a72-pmu", "0 8 4 0 0 9 4 0", "interrupt-affinity = <&cpu1 &cpu2>;", "b")
    write_files(tmp_path / "corpus", {
        "ppi": b"T" + compile_tree(board(pmu(more='status = "okay";'), "a53 a72")),
        "spis": b"T" + compile_tree(board(pmu(interrupts="1 7 4 &first") + spis, "a53 a72 a72", 4)),
        "madt": b"M" + madt(23, 0),
        "config": b"K" + next(SAMPLE.glob("boot/config-*")).read_bytes(),
        "snapshot": b"S" + (SAMPLE / "snapshot.json").read_bytes()})
    seconds = os.environ.get("PMUKIT_FUZZ_SECONDS")
    length = f"-max_total_time={seconds}" if seconds else "-runs=8000"
    run = subprocess.run(["./fuzz_doctor", "-seed=1", "-timeout=60", length, "corpus"],
                         cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stderr[-4000:]
    assert int(re.findall(r"cov: (\d+)", run.stderr)[-1]) > 700
