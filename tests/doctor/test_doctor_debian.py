"""Debian's device trees of real boards, and its kernels' configurations."""
import re
import subprocess
from collections import defaultdict

import pytest

from pmukit_lab import arch, kernel
from support.doctor import alarms, diagnose, doctor

KERNELS = [(arch.AARCH64, "6.12"), (arch.ARMV7, "6.12"), (arch.AARCH64, "6.1")]
CPU_PMU = r'"(arm,(cortex|neoverse|arm11|armv8)[\w-]*pmu(v3)?|(brcm,vulcan|cavium,thunder)-pmu)'
SAMPLE = 12


@pytest.fixture(scope="module")
def trees():
    """The trees with each finding; those with none are under None."""
    by_finding = defaultdict(list)
    for machine, version in KERNELS[:2]:
        for tree in sorted(kernel.fetch(machine, version).device_trees.rglob("*.dtb")):
            for found in diagnose("--dtb", tree)["findings"] or [{"id": None}]:
                by_finding[found["id"]].append(tree)
    return by_finding


class Source:
    """A decompiled tree, read with patterns that share nothing with the doctor."""

    def __init__(self, tree):
        self.text = subprocess.run(["dtc", "-q", "-I", "dtb", "-O", "dts", tree], check=True,
                                   capture_output=True, text=True).stdout
        bodies = re.findall(r"(\S+) \{\n((?:.*[^{}];\n)*)", self.text)
        self.pmus = [body for _, body in bodies if re.search("compatible = " + CPU_PMU, body)]
        self.enabled = [body for body in self.pmus if '"disabled"' not in body]
        self.cores = [re.findall(r'compatible = "(.*?)["\\]', body)[0] for name, body in bodies
                      if re.fullmatch(r"cpu(@\w+)?", name) and "compatible" in body
                      and ('"cpu"' in body or name == "cpu")]

    @property
    def spis(self):
        cells = [re.findall(r"interrupts = <(.*)>", body)[0].split() for body in self.enabled]
        return sum(len(line) // 3 for line in cells if line[0] == "0x00")

    @property
    def has_ppi_for_all(self):
        return any(re.search(r"interrupts = <0x01 \w+ \w+( 0x00)?>", body) for body in self.enabled)


CONFIRMED_BY = {
    None: lambda s: s.enabled and all("interrupts" in body for body in s.enabled)
    and not (s.has_ppi_for_all and len(set(s.cores)) > 1),
    "dt-node-missing": lambda s: not s.pmus,
    "core-has-no-pmu": lambda s: not s.pmus and re.search("arm926|armv7m-nvic", s.text),
    "dt-node-disabled": lambda s: len(s.enabled) < len(s.pmus),
    "dt-compatible-unknown": lambda s: not s.pmus and re.search(r'\tpmu \{\n.*-pmu"', s.text),
    "irq-missing": lambda s: any("interrupts" not in body for body in s.enabled),
    "cpus-uncovered": lambda s: 0 < s.spis < len(s.cores),
    "mixed-cores-one-pmu": lambda s: s.has_ppi_for_all and len(set(s.cores)) > 1,
}


def test_every_tree_is_read_and_most_are_sound(trees):
    assert len({tree for found in trees.values() for tree in found}) > 1900
    assert len(trees[None]) > 1300
    assert set(trees) <= set(CONFIRMED_BY)


@pytest.mark.parametrize("finding_id", CONFIRMED_BY)
def test_the_decompiled_tree_bears_the_finding_out(trees, finding_id):
    found = trees[finding_id]
    assert found
    for tree in found[::max(len(found) // SAMPLE, 1)]:
        assert CONFIRMED_BY[finding_id](Source(tree)), tree


@pytest.mark.parametrize("machine, version", KERNELS)
def test_debians_configurations_raise_no_alarm(machine, version):
    assert alarms(diagnose("--kconfig", kernel.fetch(machine, version).config)) == {}


def test_debians_32_bit_kernel_has_no_driver_for_a_raspberry_pi_4():
    debian = kernel.fetch(arch.ARMV7)
    tree = next(debian.device_trees.rglob("bcm2711-rpi-4-b.dtb"))
    assert "Fix: CONFIG_ARM_PMUV3=y\n" in doctor("--dtb", tree, "--kconfig", debian.config).stdout
