"""Where the checkout keeps things. An `arch` is "host", "aarch64" or "armv7"."""
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
DIST = ROOT / "dist"
LAB = DIST / "host/bin/pmukit-lab"
SHARED_LIBRARY = BUILD / "aarch64/src/libpmukit.so.0"

# Public data to check against. It may be absent: tests take the `shared_data` fixture.
SHARED_DATA = ROOT.parent / "shared/data"


def pmukit(arch: str = "host") -> Path:
    return DIST / arch / "bin/pmukit"


def program(name: str, arch: str = "aarch64") -> Path:
    """A program of tests/programs."""
    return BUILD / arch / "tests/programs" / name


def firmware(name: str) -> Path:
    return DIST / "firmware" / name
