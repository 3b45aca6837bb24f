"""Where each fuzz target starts. A function fills the working directory, and gives the inputs."""
import json
import shutil
import subprocess

from support import paths, perfdata
from support.doctor import board, compile_tree, madt, pmu
from support.machines import machine

TESTS = paths.ROOT / "tests"


def doctor(_):
    snapshot = TESTS / "doctor/snapshot-v1"
    spis = pmu("arm,cortex-a72-pmu", "0 8 4 0 0 9 4 0", "interrupt-affinity = <&cpu1 &cpu2>;", "b")
    return [b"T" + compile_tree(board(pmu(more='status = "okay";'), "a53 a72")),
            b"T" + compile_tree(board(pmu(interrupts="1 7 4 &first") + spis, "a53 a72 a72", 4)),
            b"M" + madt(23, 0),
            b"K" + next(snapshot.glob("boot/config-*")).read_bytes(),
            b"S" + (snapshot / "snapshot.json").read_bytes()]


def event_file(_):
    events = {"cpuid": "0x41fff", "cpu": "Z1", "events": [{"name": "NEW", "code": 300}]}
    telemetry = {
        "product_configuration": {"implementer": "0x41", "part_num": "0xd4f", "product_name": "Z"},
        "events": {"NEW": {"code": "0x123", "description": "New."}},
        "metrics": {"top": {"formula": "100 * NEW / CPU_CYCLES", "units": "percent of cycles",
                            "sample_events": ["NEW"]},
                    "below": {"formula": "max(top, 1) - 2", "units": "MPKI"}},
        "groups": {"metrics": {"Level_2": {"metrics": ["below"]}}},
        "methodologies": {"topdown_methodology": {"decision_tree": {
            "root_nodes": ["top"], "metrics": [{"name": "top", "next_items": ["Level_2"]}]}}}}
    perfs = [{"EventName": "MINE", "EventCode": "0x123", "BriefDescription": "Mine."},
             {"ArchStdEvent": "CPU_CYCLES"},
             {"MetricName": "share", "MetricExpr": "MINE / duration_time", "MetricGroup": "A;B",
              "ScaleUnit": "100%"}]
    return [json.dumps(document).encode() for document in (events, telemetry, perfs)]


def profile(directory):
    program = paths.program("stacks_dwarf", "host")
    (directory / "symfs").mkdir()
    shutil.copy(program, directory / "symfs")
    base = 0x7f0000000000
    chain = [base + offset + 2 for offset in list(perfdata.functions(program).values())[:4]]
    perfdata.write(directory / "chains.data", [
        perfdata.comm("shop"), perfdata.mmap(program, base, build_id=perfdata.build_id(program)),
        perfdata.fork(1, 1, time=5, tid=2), perfdata.sample(*chain), perfdata.lost(3),
        perfdata.sample(*chain[1:], tid=2, period=3000)])
    # Real stacks reach the unwinder, where this machine allows sampling.
    subprocess.run([paths.pmukit(), "record", "-e", "cpu-clock:u", "-c", "1000000", "-o",
                    "dwarf.data", "--call-graph", "dwarf,512", program, "40000000"],
                   cwd=directory, env={}, capture_output=True)
    stored = [TESTS / "record/ledger-v1.data", TESTS / "driver/samples-v1.txt"]
    return [path.read_bytes() for path in [*stored, *directory.glob("*.data")]]


def saved(_):
    stored = ["stat-v1.json", "metrics-v1.json", "neoverse-v3.csv"]
    return [*((TESTS / "samples" / name).read_bytes() for name in stored),
            b"1.001;CPU0;12;;armv8_cortex_a55/cycles/u;1000;50.00;;\n"
            b"1.001;CPU1;<not counted>;;armv8_cortex_a76/instructions/u;0;0.00;;\n",
            b"# started on Monday\n\n3.50,msec,task-clock,1.20%,3500,100.00,0.9,CPUs utilized\n"]


def text(directory):
    basics = {"cpu_cycles": 0x11, "inst_retired": 0x08}
    machine(directory / "machine", (0x412fd050, "armv8_cortex_a55", basics),
            (0x414fd0b1, "armv8_cortex_a76", {**basics, "l1d_cache": 0x04}))
    return [b"Ecycles:u,{r11,armv8_cortex_a55/event=0x8,long,name=x/k,task-clock}:uh",
            b"Pcortex-a76/l1d_cache/,branches,L1-dcache-load-misses,r1,r2,r3,r4,r5,r6,r7",
            b"Mipc:u,topdown,mine=100 * max(cache-misses, 1e3) / (ipc - -2.5)",
            b"C0-3,6", b"Gcycles:u@parse>=1.5%", b"Nneoverse-n2:r0p3", b"N0x41d4f",
            b"Iprocessor\t: 0\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x0\n"
            b"CPU part\t: 0xd03\nCPU revision\t: 4\n\nprocessor\t: 1\nHardware\t: Board\n"]


def vpmu(_):
    return [bytes(range(200))]
