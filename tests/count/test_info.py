"""`pmukit info --root` on other machines' files."""
import json
import subprocess

import pytest
from support import paths

DEVICES = "sys/bus/event_source/devices"
PMU_NODE = "sys/firmware/devicetree/base/pmu"


def run_info(root, *options):
    return subprocess.run([paths.pmukit(), "info", "--root", root, *options], capture_output=True,
                          text=True, timeout=60)


def info(root):
    return json.loads(run_info(root, "--json").stdout)


def cores(root):
    return [(core["name"], core["cpus"]) for core in info(root)["core_types"]]


def cpuinfo(*parts):
    return "".join(f"processor\t: {cpu}\nCPU implementer\t: 0x41\nCPU part\t: {part:#x}\n\n"
                   for cpu, part in enumerate(parts))


def tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def span(first, last):
    return list(range(first, last + 1))


@pytest.mark.parametrize("dump, expected", [
    ("pytorch-cpuinfo/raspberrypi2.log", [("Cortex-A7", span(0, 3))]),
    ("pytorch-cpuinfo/iconia-one-10.log", [("Cortex-A35", span(0, 2))]),
    ("hwloc/nvidia-dgx-gb10", [("Cortex-A725", span(0, 4) + span(10, 14)),
                               ("Cortex-X925", span(5, 9) + span(15, 19))]),
])
def test_real_machines(shared_data, dump, expected):
    assert cores(shared_data / "machines" / dump) == expected


@pytest.mark.parametrize("saved", [
    lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.upper,
    lambda text: "$ cat /proc/cpuinfo\n" + text.replace("\t", "   ").replace("\n\n", "\n")])
def test_cpuinfo_as_people_save_it(tmp_path, saved):
    (tmp_path / "saved").write_bytes(saved(cpuinfo(0xd03, 0xd08, 0xd03, 0xfff)).encode())
    assert cores(tmp_path / "saved") == [
        ("Cortex-A53", [0, 2]), ("Cortex-A72", [1]), ("Arm part 0xfff", [3])]


def test_one_id_for_several_cpus_is_ambiguous(tmp_path):
    root = tree(tmp_path, {"proc/cpuinfo": "processor : 1\n" + cpuinfo(0xd03)})
    assert info(root)["ambiguous"]["reason_id"] == "one-id-for-all"
    assert "ambiguous" in run_info(root).stdout


def test_pmus_are_told_by_their_files_and_cpus_by_the_kernels_lists(tmp_path):
    machine = info(tree(tmp_path, {
        "proc/cpuinfo": cpuinfo(0xd05, 0xd05, 0xd0b),
        "proc/self/status": "Name:\tx\nCpus_allowed_list:\t1-3\n",
        "sys/devices/system/cpu/online": "0-2\n", "sys/devices/system/cpu/present": "0-3\n",
        f"{DEVICES}/mystery/type": "9\n", f"{DEVICES}/mystery/cpus": "0-3\n",
        f"{DEVICES}/arm_dsu_0/type": "10\n", f"{DEVICES}/arm_dsu_0/cpumask": "0\n"}))
    assert [(pmu["name"], pmu["cpus"]) for pmu in machine["pmus"]] == [("mystery", span(0, 3))]
    assert [pmu["name"] for pmu in machine["other_pmus"]] == ["arm_dsu_0"]
    assert (machine["offline_cpus"], machine["allowed_cpus"]) == ([3], [1, 2])
    assert machine["problem"] is None


DRIVER = {"sys/bus/platform/drivers/armv8-pmu/bind": ""}
PMUV3 = {f"{PMU_NODE}/compatible": "arm,cortex-a53-pmu\0arm,armv8-pmuv3\0"}


@pytest.mark.parametrize("files, reason_id", [
    ({f"{PMU_NODE}@1000/compatible": "acme,power-pmu\0", f"{PMU_NODE}@1000/reg": ""},
     "dt-node-missing"),
    ({**PMUV3, f"{PMU_NODE}/status": "disabled\0"}, "dt-node-disabled"),
    ({"sys/bus/platform/drivers/serial8250/bind": "", **PMUV3}, "kernel-config"),
    ({**DRIVER, **PMUV3}, "pmu-not-exposed"),
    ({**DRIVER, f"{PMU_NODE}/compatible": "arm,cortex-x99-pmu\0"}, "dt-compatible-unknown"),
    ({"sys/firmware/acpi/tables/APIC": ""}, "pmu-not-exposed"),
])
def test_why_there_is_no_pmu(tmp_path, files, reason_id):
    problem = info(tree(tmp_path, {
        "proc/cpuinfo": cpuinfo(0xd03), "proc/sys/kernel/perf_event_paranoid": "2\n",
        f"{DEVICES}/software/type": "1\n", **files}))["problem"]
    assert problem["reason_id"] == reason_id
    assert problem["reason"].startswith("no hardware support available: ")


@pytest.mark.parametrize("name, words", [
    ("absent", "No such file"), (".", "proc/cpuinfo"), ("notes", "lists no processor"),
    ("/dev/zero", "larger than the limit"), ("cut", "zero bytes")])
def test_what_is_no_machine_is_an_error(tmp_path, name, words):
    files = {"notes": "shopping: milk\n", "cut": "processor: 0\n\0processor: 1\n"}
    done = run_info(tree(tmp_path, files) / name)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
