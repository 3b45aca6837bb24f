"""Bring the files that the command wrote back to the host."""
import os
import shutil
import tarfile
import tempfile
from pathlib import Path, PurePosixPath
from typing import IO

from .errors import LabError, warn


def prepare(directory: Path) -> None:
    """Find out before the run, not after it, that the directory cannot be made."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LabError(f"cannot make {directory} for the results: {error.strerror}") from error


def unpack(archive: IO[bytes], directory: Path) -> None:
    """Write the archive's files under the directory, each whole or not at all.

    One file that cannot be written does not cost the others.
    """
    failures = []
    with tarfile.open(fileobj=archive, mode="r:") as tar:
        for member in tar:
            name = PurePosixPath(member.name)
            if member.isdir():
                continue
            if not member.isfile() and not member.islnk():
                warn(f"{name} stays in the lab: only regular files come back")
                continue
            try:
                _replace(_destination(directory, name), tar, member)
            except OSError as error:
                failures.append(f"cannot write {directory / name}: {error.strerror or error}")
    if failures:
        raise LabError("\n".join(failures))


def _destination(directory: Path, name: PurePosixPath) -> Path:
    path = Path(os.path.realpath(directory / name))
    if not path.is_relative_to(directory.resolve()):
        raise OSError(f"it leads out of {directory.resolve()}")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _replace(path: Path, tar: tarfile.TarFile, member: tarfile.TarInfo) -> None:
    content = tar.extractfile(member)
    assert content is not None
    with tempfile.TemporaryDirectory(prefix=".pmukit-lab-", dir=path.parent) as beside:
        whole = Path(beside, path.name)
        with open(os.open(whole, os.O_WRONLY | os.O_CREAT, member.mode & 0o777), "wb") as file:
            shutil.copyfileobj(content, file)
        whole.replace(path)
