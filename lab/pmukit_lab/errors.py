"""How the lab speaks for itself. Its exit statuses are those of timeout(1)."""
import sys

TIMED_OUT = 124
LAB_FAILED = 125


class LabError(Exception):
    """The lab, not the user's command, failed. The text names the cause."""

    status = LAB_FAILED


class TimedOut(LabError):
    status = TIMED_OUT


def say(message: str) -> None:
    print(f"pmukit-lab: {message}", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"warning: {message}")
