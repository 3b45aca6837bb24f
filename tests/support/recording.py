"""Record profiles in the lab, and report each of them on this machine."""
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support import paths
from support.lab import Outcome, run_batch

# With these options, `hot` gives 80 samples: 60 in hot() and 20 in cold().
KNOWN = "-e cycles:u -c 100000"


@dataclass(frozen=True)
class Recording:
    """A shell command that wrote perf.data, and what `pmukit report --json` made of that."""

    run: Outcome
    reporting: Outcome

    @property
    def report(self) -> Any:
        return self.reporting.json()

    @property
    def verdict(self) -> tuple[str, str | None]:
        return self.report["status"], self.report["reason_id"]

    @property
    def message(self) -> str:
        """Standard error, as one line."""
        return " ".join(self.run.stderr.split())

    def samples_by(self, table: str) -> dict[str, int]:
        return {row["name"]: row["samples"] for row in self.report[table] if row["samples"]}

    def assert_known_answer(self) -> None:
        symbols = self.samples_by("symbols")
        found = [self.report["samples"], symbols.get("hot", 0), symbols.get("cold", 0)]
        assert all(abs(got - owed) <= 2 for got, owed in zip(found, [80, 60, 20])), found


def record_each(commands: Mapping[str, str], options: str = "", arch: str = "aarch64",
                add: Iterable[Path] = ()) -> dict[str, Recording]:
    """Run each command in a directory of its name, which anyone may write, all in one boot."""
    programs = [paths.program("hot", arch), *add]
    with tempfile.TemporaryDirectory() as root:
        work = Path(root, "work")
        done = run_batch({name: f"mkdir -m 777 {name} && cd {name} || exit 99\n{command}"
                          for name, command in commands.items()}, options, programs, results=work)
        for program in programs:
            shutil.copy(program, work)
        return {name: Recording(done[name], _report(work / name / "perf.data", root))
                for name in commands}


def _report(profile: Path, root: str) -> Outcome:
    done = subprocess.run([paths.pmukit(), "report", "--json", "--symfs", root, "-i", profile],
                          capture_output=True)
    return Outcome(done.returncode, done.stdout, done.stderr)
