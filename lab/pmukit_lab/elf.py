"""What a program is built for, and which shared libraries it needs."""
import mmap
import struct
from dataclasses import dataclass
from pathlib import Path

from .arch import ARCHES, Arch
from .errors import LabError

PT_LOAD, PT_DYNAMIC = 1, 2
DT_NEEDED, DT_STRTAB = 1, 5
OTHER_MACHINES = {3: "x86", 62: "x86-64", 243: "RISC-V"}


@dataclass(frozen=True)
class _Layout:
    """Struct formats that pick, for one word size, only the fields that are used."""

    header: str  # e_phoff, e_phentsize, e_phnum
    segment: str  # p_type, p_offset, p_vaddr, p_filesz
    dynamic: str  # d_tag, d_val


LAYOUT_OF_CLASS = {1: _Layout("<28xI10xHH", "<III4xI", "<II"),
                   2: _Layout("<32xQ14xHH", "<I4xQQ8xQ", "<QQ")}


def machine(path: Path) -> int | None:
    """The file's e_machine, or None if it is no ELF file."""
    with path.open("rb") as file:
        header = file.read(20)
    return int.from_bytes(header[18:], "little") if header.startswith(b"\x7fELF") else None


def entry_point(path: Path) -> int:
    with path.open("rb") as file:
        header = file.read(32)
    return int.from_bytes(header[24:28 if header[4:5] == b"\1" else 32], "little")


def require_arch(path: Path, arch: Arch) -> None:
    """Refuse an ELF file that is for another architecture. Any other file passes."""
    found = machine(path)
    if found in (None, arch.elf_machine):
        return
    for other in ARCHES.values():
        if found == other.elf_machine:
            raise LabError(f"{path} is built for {other.name}, but the CPU is {arch.name}: "
                           f"use --cpu {other.default_cpu}")
    name = OTHER_MACHINES.get(found or 0, "another architecture")
    raise LabError(f"{path} is built for {name}, but the CPU is {arch.name}: "
                   f"build it with {arch.triplet}-gcc")


def needed_libraries(path: Path) -> list[str]:
    """The DT_NEEDED names. A damaged file has none: the guest's loader will say what is wrong."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        try:
            return _needed(data)
        except (struct.error, LookupError, ValueError, OverflowError):
            return []


def _needed(data: mmap.mmap) -> list[str]:
    layout = LAYOUT_OF_CLASS[data[4]]
    table, entry_size, count = struct.unpack_from(layout.header, data)
    segments = [struct.unpack_from(layout.segment, data, table + index * entry_size)
                for index in range(count)]
    tags: list[tuple[int, ...]] = []
    for kind, offset, _, size in segments:
        if kind == PT_DYNAMIC:
            tags = list(struct.iter_unpack(layout.dynamic, data[offset:offset + size]))
    if not tags:
        return []
    strings = [value for tag, value in tags if tag == DT_STRTAB][0]
    base = [offset + strings - address for kind, offset, address, size in segments
            if kind == PT_LOAD and address <= strings < address + size][0]
    return [data[base + value:data.find(b"\0", base + value)].decode()
            for tag, value in tags if tag == DT_NEEDED]
