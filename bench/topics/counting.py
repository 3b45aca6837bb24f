"""Reads, regions and `stat`, beside PAPI and perf in the same boot."""
import tempfile
from pathlib import Path

from bench.row import Row
from support import paths
from support.hardware import check_program, link_papi_calls
from support.lab import run_batch

PROGRAMS = paths.BUILD / "aarch64/bench/counting"
NOTHING = "-e instructions,cycles -o /dev/null command_cost"

Costs = dict[str, dict[str, float]]


def with_user_access(setting: int, command: str) -> str:
    return f"sysctl -qw kernel.perf_user_access={setting}; {command}"


def costs(commands: dict[str, str], options: str, extra: list[Path]) -> Costs:
    """Each program prints lines of a label and a number."""
    added = [check_program(), PROGRAMS / "command_cost", *extra]
    return {name: {label.rstrip(":"): float(number)
                   for label, number in map(str.split, outcome.check().stdout.splitlines())}
            for name, outcome in run_batch(commands, options, add=added).items()}


def beside_peers() -> Costs:
    with tempfile.TemporaryDirectory() as scratch:
        papi = link_papi_calls(Path(scratch))
        return costs({
            "ours off": with_user_access(0, "pmukit-check --calls"),
            "papi off": with_user_access(0, "pmukit-check-papi"),
            "ours": with_user_access(1, "pmukit-check --calls"),
            "shared": "shared_calls",
            "papi": with_user_access(1, "pmukit-check-papi"),
            "stat": f"command_cost pmukit stat {NOTHING}",
            "perf": f"command_cost perf stat {NOTHING}",
        }, "--peers --sysctl kernel.perf_event_paranoid=2",
            [papi, PROGRAMS / "shared_calls", paths.SHARED_LIBRARY])


def measure() -> list[Row]:
    seen = beside_peers()
    mixed = costs({"ours": with_user_access(1, "taskset 1 pmukit-check --calls")},
                  "--board big-little", [])["ours"]
    ours, papi, off, papi_off = (seen[name] for name in ("ours", "papi", "ours off", "papi off"))
    stat, perf = seen["stat"], seen["perf"]
    return [
        Row("pmk_read, 2 events", ours["read"], target=46, peer="PAPI", peers_cost=papi["read"]),
        Row("the same on big.LITTLE", mixed["read"], target=90),
        Row("the same through the shared library", seen["shared"]["read"], target=46),
        Row("the same with user access off", off["read"], target=papi_off["read"] - 1,
            peer="PAPI", peers_cost=papi_off["read"]),
        Row("region begin + end, 2 events", ours["region"], target=200,
            peer="PAPI", peers_cost=papi["region"]),
        Row("the same on big.LITTLE", mixed["region"]),
        Row("the same through the shared library", seen["shared"]["region"], target=200),
        Row("the same with a name made at run time", ours["made-name"]),
        Row("the same with user access off", off["region"],
            peer="PAPI", peers_cost=papi_off["region"]),
        Row("stat on a command that does nothing", stat["cost"], target=perf["cost"] / 10,
            peer="perf", peers_cost=perf["cost"]),
        Row("its peak memory", stat["peak-kb"], unit="KB", target=5000,
            peer="perf", peers_cost=perf["peak-kb"]),
    ]
