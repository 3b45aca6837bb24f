"""Check that each part of src/ includes only the parts above it in docs/architecture.md."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def violations() -> Iterator[str]:
    table = (ROOT / "docs/architecture.md").read_text()
    order = re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)
    for path in sorted(ROOT.glob("src/*/**/*.[chS]")):
        name = path.relative_to(ROOT)
        part = name.parts[1]
        if part not in order:
            yield f"{name}: docs/architecture.md does not list '{part}'"
            continue
        for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE):
            if used not in order[:order.index(part) + 1]:
                yield f"{name}: '{part}' may not include '{used}'"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or None)
