"""The shared library's binary interface, recorded by abidw and compared by abidiff."""
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from support.install import run
from support.paths import BUILD, ROOT

ARCHES = ["aarch64", "armv7"]

# Structures that may gain fields at their ends. The caller allocates those that carry their size,
# so a new field must not lie in their old padding. The library allocates the others.
SIZED = {"pmk_options", "pmk_sampling"}
HANDED_OUT = {"pmk_value", "pmk_scope", "pmk_result", "pmk_metric", "pmk_topdown",
              "pmk_topdown_node", "pmk_sample", "pmk_sampled_event", "pmk_sample_summary"}


def record_of(arch: str) -> Path:
    return Path(__file__).with_name(f"{arch}.abi")


def library_of(arch: str) -> Path:
    return BUILD / arch / "src/libpmukit.so"


def describe(library: Path, headers: Path = ROOT / "include") -> str:
    return run("abidw", "--headers-dir", headers, "--drop-private-types",
               "--exported-interfaces-only", "--no-corpus-path", "--no-comp-dir-path",
               "--no-show-locs", "--short-locs", "--no-elf-needed", "--no-parameter-names",
               "--type-id-style", "hash", library)


def breaks(recorded: str, current: str) -> str:
    """abidiff's report of what would break a program built against `recorded`; else empty."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "old").write_text(recorded)
        Path(scratch, "new").write_text(_without_growth(recorded, current))
        done = subprocess.run(["abidiff", "--no-default-suppression", "--no-added-syms", "old",
                               "new"], cwd=scratch, capture_output=True, text=True)
    return f"status {done.returncode}\n{done.stdout}{done.stderr}" if done.returncode else ""


def _without_growth(recorded: str, current: str) -> str:
    """abidiff's own rule for fields at the end would also hide other changes to that structure."""
    old = _growable(ElementTree.fromstring(recorded))
    corpus = ElementTree.fromstring(current)
    for name, structure in _growable(corpus).items():
        if name not in old:
            continue
        size = int(old[name].attrib["size-in-bits"])
        end = size if name in SIZED else max(map(_offset, old[name])) + 1
        added = [member for member in structure if _offset(member) >= end]
        for member in added:
            structure.remove(member)
        if added:
            structure.set("size-in-bits", str(size))
    return ElementTree.tostring(corpus, encoding="unicode")


def _growable(corpus: ElementTree.Element) -> dict[str, ElementTree.Element]:
    return {each.attrib["name"]: each for each in corpus.iter("class-decl")
            if each.attrib["name"] in SIZED | HANDED_OUT and len(each)}


def _offset(member: ElementTree.Element) -> int:
    return int(member.attrib["layout-offset-in-bits"])
