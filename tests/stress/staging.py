"""What the stress tests share."""
from collections.abc import Mapping
from pathlib import Path

from support import paths
from support.lab import Outcome, run_batch

SAMPLES = paths.ROOT / "tests/samples"
SWEEP = Path(__file__).with_name("sweep.sh")
PROGRAMS = ["stress", "workload", "hot", "library_tour", "starved_library_tour", "starved_pmukit"]

# Of real time for a boot, and of the guest's time for one command.
PATIENCE_S = 3600
COMMAND_LIMIT_S = 600


def boot(commands: Mapping[str, str], options: str = "") -> dict[str, Outcome]:
    return run_batch(commands, f"--timeout {PATIENCE_S} {options}",
                     [*map(paths.program, PROGRAMS), SAMPLES, SWEEP], COMMAND_LIMIT_S)
