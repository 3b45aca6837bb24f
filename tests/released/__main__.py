"""Add today's interfaces to the records. It refuses to record a break."""
import sys
from pathlib import Path

from released import abi, promises


def main() -> None:
    records: dict[Path, str] = {}
    faults: dict[Path, str] = {}
    for arch in abi.ARCHES:
        path = abi.record_of(arch)
        records[path] = abi.describe(abi.library_of(arch))
        if path.exists():
            faults[path] = abi.breaks(path.read_text(), records[path])
    for kind, list_today in promises.KINDS.items():
        path, today = promises.record_of(kind), set(list_today())
        records[path] = "".join(f"{line}\n" for line in sorted(today))
        if path.exists():
            faults[path] = "\n".join(sorted(promises.recorded(kind) - today))
    if any(faults.values()):
        sys.exit("".join(f"{path} no longer holds:\n{fault}\n" for path, fault in faults.items()
                         if fault) + "Nothing was recorded. To break a promise, delete its record.")
    for path, text in records.items():
        path.write_text(text)


if __name__ == "__main__":
    main()
