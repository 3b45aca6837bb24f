"""The command line."""
import argparse
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from . import boards, kernel, monitor
from .arch import AARCH64, ARMV7
from .errors import LabError
from .machine import Machine

DESCRIPTION = """\
Run a command on Arm Linux under QEMU, where instruction counts are exact. The
command has pmukit, busybox and the added files on its PATH. Its input, output
and exit status pass through, and the files that it writes in its working
directory come back."""

EPILOG = """\
boards:
{boards}

exit status:
  the command's own, or 128 + the signal that ended it; 124 time ran out;
  125 the lab failed; 126 the command cannot be run; 127 it was not found

examples:
  pmukit-lab --add ./prog -- pmukit stat -e instructions:u prog
  pmukit-lab --cpu cortex-a15 -- ./prog-armv7 --its-option
  pmukit-lab --board big-little -- pmukit info
  pmukit-lab --vpmu v3p5 --peers -- perf record -e inst_retired ls
  pmukit-lab --image selftest-aarch64.elf"""

# Options that mean nothing to a boot image of the user's own.
LINUX_ONLY = ["kernel", "peers", "add", "env", "sysctl", "unprivileged", "results", "no_results"]
LONGEST_TIMEOUT = 10**8


@dataclass(frozen=True)
class Job:
    """A command, and the Linux system that it is to find."""

    command: list[str]
    kernel: str
    peers: bool
    added: list[Path]
    environment: list[str]
    sysctls: list[str]
    unprivileged: bool
    results: Path | None


@dataclass(frozen=True)
class Options:
    work: Job | Path
    """A command for Linux, or a boot image."""
    machine: Machine
    board: boards.Board
    device_tree: Path | None
    append: str
    timeout: float
    verbose: bool
    quiet: bool


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LabError(f"{message} (see --help)")


def parse(arguments: list[str], version: str) -> Options:
    parser = _parser(version)
    given = parser.parse_args(arguments)
    board = boards.named(given.board)
    cpu = given.cpu or (monitor.default_cpu(given.vpmu, given.image) if given.vpmu
                        else AARCH64.default_cpu)
    machine = Machine(cpu=cpu.replace(" ", "").lower(), cpus=given.cpus or board.fewest_cpus,
                      memory_mib=given.memory, el2=given.el2, el3=given.el3, vpmu=given.vpmu)
    boards.check(board, machine)
    if machine.vpmu:
        monitor.check(machine)
    if machine.arch is ARMV7 and machine.cpus > 1 and not given.image:
        raise LabError("ARMv7 Linux runs on one CPU only: while it counts instructions, QEMU 7.2 "
                       "never leaves a CPU that spins waiting for another, and the boot hangs")
    return Options(work=_work(given, parser), machine=machine, board=board, device_tree=given.dtb,
                   append=" ".join(given.append), timeout=given.timeout, verbose=given.verbose,
                   quiet=given.quiet)


def _work(given: argparse.Namespace, parser: _Parser) -> Job | Path:
    command = given.command[1:] if given.command[:1] == ["--"] else given.command
    if bool(command) == bool(given.image):
        parser.error("give either a command after -- or --image FILE")
    if given.image:
        for name in LINUX_ONLY:
            if getattr(given, name):
                parser.error(f"--{name.replace('_', '-')} needs a command, not --image")
        return Path(given.image)
    return Job(command=command, kernel=given.kernel or kernel.DEFAULT_VERSION, peers=given.peers,
               added=given.add, environment=given.env, sysctls=given.sysctl,
               unprivileged=given.unprivileged,
               results=None if given.no_results else given.results or Path())


def _parser(version: str) -> _Parser:
    board_lines = "\n".join(f"  {board.name:16}{board.summary}" for board in boards.BOARDS)
    parser = _Parser(prog="pmukit-lab", allow_abbrev=False, description=DESCRIPTION,
                     usage="%(prog)s [OPTION]... -- COMMAND [ARGUMENT]...\n"
                           "       %(prog)s [OPTION]... --image FILE",
                     epilog=EPILOG.format(boards=board_lines),
                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    add("--version", action="version", version=f"%(prog)s {version}")
    add("--timeout", type=_seconds, default=600, metavar="SECONDS",
        help="stop after this much real time (default 600; 0 for never)")
    add("-v", "--verbose", action="store_true", help="show QEMU's command and the boot log")
    add("-q", "--quiet", action="store_true", help="do not warn")
    _add_machine_options(parser)
    _add_linux_options(parser)
    return parser


def _add_machine_options(parser: _Parser) -> None:
    group = parser.add_argument_group("the machine")
    add = group.add_argument
    add("--cpu", metavar="NAME",
        help="cortex-a76 (default), cortex-a53, neoverse-n1, max or another of QEMU's; cortex-a7 "
             "and cortex-a15 are ARMv7; NAME,pmu=off has no PMU")
    add("--cpus", type=_count, metavar="N",
        help="how many (default 1, or one for each cluster); counts are exact with 1 only")
    tree = group.add_mutually_exclusive_group().add_argument
    tree("--board", default=boards.PLAIN.name, metavar="NAME", help="see below (default plain)")
    tree("--dtb", type=_file, metavar="FILE", help="boot with this device tree")
    add("--memory", type=_mebibytes, default=512, metavar="SIZE", help="as 512M (default) or 2G")
    add("--vpmu", type=lambda text: text.strip().lower(), choices=monitor.MODES, metavar="MODE",
        help="run under pmukit's hypervisor, with a virtual PMU that has CHAIN and timely "
             f"overflows: {', '.join(monitor.MODES)}")
    add("--el2", action="store_true", help="give the CPUs EL2, and start there")
    add("--el3", action="store_true", help="give the CPUs EL3; an ELF image starts there")
    add("--image", type=_file, metavar="FILE", help="boot this in place of Linux; its console is "
                                                    "standard output")
    add("--append", action="append", default=[], metavar="ARGS",
        help="add to the command line of the kernel or image")


def _add_linux_options(parser: _Parser) -> None:
    group = parser.add_argument_group("Linux")
    add = group.add_argument
    add("--kernel", choices=list(kernel.SUITE_OF), help=f"default {kernel.DEFAULT_VERSION}")
    add("--add", type=Path, action="append", default=[], metavar="FILE",
        help="copy a file or directory into the working directory")
    add("--peers", action="store_true",
        help="add perf and PAPI; PAPI needs --sysctl kernel.perf_event_paranoid=2")
    add("--env", type=_assignment(r"[A-Za-z_]\w*"), action="append", default=[],
        metavar="NAME=VALUE", help="set an environment variable")
    add("--sysctl", type=_assignment(r"\w[\w./-]*"), action="append", default=[],
        metavar="NAME=VALUE", help="set a kernel parameter, as kernel.perf_user_access=1")
    add("--unprivileged", action="store_true", help="run the command as 'user', not as root")
    results = group.add_mutually_exclusive_group().add_argument
    results("--results", type=Path, metavar="DIR",
            help="where new and changed files come back to (default: the current directory)")
    results("--no-results", action="store_true", help="bring no files back")


def _file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file '{text}'")
    return Path(text)


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _seconds(text: str) -> float:
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*s?\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds")
    return min(float(match[1]), LONGEST_TIMEOUT)


def _mebibytes(text: str) -> int:
    match = re.fullmatch(r"\s*([1-9]\d*)\s*(?:([mg])(?:i?b)?)?\s*", text.lower())
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not a size such as 512M or 2G")
    return int(match[1]) * (1024 if match[2] == "g" else 1)


def _assignment(name_pattern: str) -> Callable[[str], str]:
    def checked(text: str) -> str:
        if not re.match(f"{name_pattern}=", text, re.ASCII):
            raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
        return text

    return checked
