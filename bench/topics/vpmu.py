"""What a trapped PMU access costs a guest, under the monitor and under KVM."""
from bench.row import Row
from support import paths
from support.lab import run_lab

ACCESSES = [("read a counter", 200), ("read the flags", 200), ("write a counter", 400),
            ("write PMCR: stop or start 7 counters", 400), ("write PMCR: zero 7 counters", None)]
STATE_TARGET = 1536
KVM = "KVM, with its world switch"


def figures(*arguments: str) -> list[int]:
    return [int(word) for word in run_lab("--quiet", *arguments).check().stdout.split()]


def measure() -> list[Row]:
    guest = paths.BUILD / "firmware-aarch64/bench-vpmu-aarch64.elf"
    *ours, with_hardware, with_software = figures("--vpmu", "v3p5", "--cpu", "cortex-a76",
                                                  "--image", str(guest))
    kvm = figures("--el2", "--", str(paths.BUILD / "aarch64/bench/vpmu/vpmu_kvm"))
    return [
        *(Row(work, cost, target=target, peer=KVM, peers_cost=kvms)
          for (work, target), cost, kvms in zip(ACCESSES, ours, kvm, strict=True)),
        Row("state of a vCPU, with a hardware back end", with_hardware, "bytes", STATE_TARGET),
        Row("state of a vCPU, with a software back end", with_software, "bytes", STATE_TARGET),
    ]
