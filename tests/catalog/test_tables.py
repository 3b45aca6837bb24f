"""The fact files, and the tables that are generated from them."""
import re
import shutil
import subprocess

import pytest

from catalog.facts import FactError, Facts
from catalog.tables import generate
from support import paths


@pytest.fixture(scope="module")
def facts():
    return Facts(paths.ROOT / "catalog")


def test_committed_tables_match_their_source(facts):
    committed = {path.name: path.read_text() for path in paths.ROOT.glob("src/catalog/tables/*")}
    assert committed == generate(facts), "run `python3 -m catalog`"


def test_common_events_and_those_of_metrics_are_described(facts):
    wanted = set(facts.common.values())
    for metrics in facts.metric_sets:
        for _, formula in metrics.formulas:
            wanted.update(re.findall(r"\b[A-Z]\w+", formula))
        for node in metrics.nodes.values():
            wanted.update(node.sample)
    assert len(wanted) > 500
    assert wanted - set(facts.descriptions) == set()


def test_every_file_belongs_to_a_core(facts):
    keys = {core.key for core in facts.cores}
    assert set(facts.events) - keys == {"common"}
    assert {metrics.key for metrics in facts.metric_sets} - keys == {"portable"}


@pytest.mark.parametrize("file, line, message", [
    ("events/cortex-a53.txt", "0x0011 TICKS", "0x0011 has two names"),
    ("events/cortex-a53.txt", "common 0xfff", "0xfff is not a common event"),
    ("metrics/neoverse-n1.txt", "ipc = STALL_SLOT / CPU_CYCLES", "the core has no STALL_SLOT"),
    ("cores.txt", 'core d03 "A" v3', "'d03' is not a number"),
])
def test_a_mistake_is_reported_with_its_place(tmp_path, file, line, message):
    root = shutil.copytree(paths.ROOT / "catalog", tmp_path / "catalog")
    lines = (root / file).read_text().splitlines() + [line]
    (root / file).write_text("\n".join(lines))
    with pytest.raises(FactError, match=f"{file}:{len(lines)}: {message}"):
        Facts(root)


def test_tables_are_small_and_need_no_relocation():
    objects = sorted(paths.BUILD.glob("aarch64/src/catalog/**/*.o"))
    sizes = subprocess.check_output(["aarch64-linux-gnu-size", "--totals", *objects], text=True)
    constant, data, bss = map(int, sizes.splitlines()[-1].split()[:3])
    assert 50_000 < constant < 400_000
    assert (data, bss) == (0, 0)
