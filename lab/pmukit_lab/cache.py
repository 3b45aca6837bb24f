"""Directories that are made once, and then shared by every run."""
import fcntl
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from .errors import say


def directory() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "pmukit"


def entry(name: str, fill: Callable[[Path], None]) -> Path:
    """Return the named directory. If it is absent, `fill` first fills an empty one.

    An entry appears whole or not at all, and never changes: other contents need another name.
    """
    final = directory() / name
    if final.is_dir():
        return final
    final.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{final}.lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"waiting for another run, which is making {final}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not final.is_dir():
            _make(final, fill)
    return final


def _make(final: Path, fill: Callable[[Path], None]) -> None:
    partial = Path(f"{final}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        fill(partial)
        partial.rename(final)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
