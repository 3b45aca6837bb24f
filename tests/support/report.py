"""Run `pmukit report` on this machine, and read its forms."""
import os
import subprocess
from pathlib import Path
from typing import Any

from support.lab import Outcome
from support.paths import pmukit


def report(*arguments: str | Path, stdin: bytes = b"", home: Path | None = None) -> Outcome:
    """`home` holds the cache of binaries; by default there is none."""
    done = subprocess.run([pmukit(), "report", *arguments], input=stdin, capture_output=True,
                          env={**os.environ, "HOME": str(home or os.devnull)}, timeout=100)
    return Outcome(done.returncode, done.stdout, done.stderr)


def samples_of(document: Any, table: str = "symbols") -> dict[str, int]:
    """The rows that have samples of their own."""
    totals: dict[str, int] = {}
    for row in document[table]:
        if row["samples"]:
            totals[row["name"]] = totals.get(row["name"], 0) + row["samples"]
    return totals


def our_name(perfs: str) -> str:
    """perf makes names up for what has none: an address, or a PLT entry of a static program."""
    if perfs.startswith("0x"):
        return "[unknown]"
    return "[plt]" if perfs.startswith("offset_0x") else perfs


def warnings_of(document: Any) -> list[str]:
    return list(document["warning_ids"])


def stacks_of(folded: Outcome) -> dict[str, int]:
    lines = (line.rpartition(" ") for line in folded.check().stdout.splitlines())
    return {stack: int(weight) for stack, _, weight in lines}
