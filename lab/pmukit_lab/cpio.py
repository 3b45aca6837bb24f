"""Write the archive format that Linux unpacks at boot ("newc")."""
import os
import shutil
import stat
from pathlib import Path, PurePosixPath
from typing import BinaryIO


class Archive:
    """Parent directories are made as needed. Of two entries with one name, the later wins."""

    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._directories = {"/"}

    def add_directory(self, name: str) -> None:
        if name not in self._directories:
            self._directories.add(name)
            self._begin(name, stat.S_IFDIR | 0o755, 0)

    def add_data(self, name: str, data: bytes, mode: int = stat.S_IFREG | 0o755) -> None:
        self._begin(name, mode, len(data))
        self._output.write(data)

    def add_link(self, name: str, target: str) -> None:
        self.add_data(name, os.fsencode(target), stat.S_IFLNK | 0o777)

    def add_file(self, name: str, source: Path) -> None:
        with source.open("rb") as file:
            status = os.fstat(file.fileno())
            self._begin(name, stat.S_IFREG | status.st_mode & 0o777, status.st_size)
            shutil.copyfileobj(file, self._output)

    def finish(self) -> None:
        self._write_header(b"TRAILER!!!", 0, 0)

    def _begin(self, name: str, mode: int, size: int) -> None:
        self.add_directory(str(PurePosixPath(name).parent))
        self._write_header(os.fsencode(name.lstrip("/")), mode, size)

    def _write_header(self, name: bytes, mode: int, size: int) -> None:
        # Every entry belongs to root and dates from 1970: init.sh knows unchanged files by that.
        inode = owner = group = modified = checksum = 0
        links, devices = 1, (0, 0, 0, 0)
        fields = (inode, mode, owner, group, links, modified, size, *devices, len(name) + 1,
                  checksum)
        self._align()
        self._output.write(b"070701" + b"".join(b"%08x" % field for field in fields) + name + b"\0")
        self._align()

    def _align(self) -> None:
        self._output.write(bytes(-self._output.tell() % 4))
