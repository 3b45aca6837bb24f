"""The host's programs that the lab runs."""
import shutil
import subprocess
from collections.abc import Sequence

from .errors import LabError

PACKAGE_OF = {
    "dtc": "device-tree-compiler",
    "mmdebstrap": "mmdebstrap",
    "qemu-system-aarch64": "qemu-system-arm",
    "qemu-system-arm": "qemu-system-arm",
    "setpriv": "util-linux",
}


def require(program: str) -> None:
    """If the program is missing, name every missing package, so that one command mends all."""
    if not shutil.which(program):
        missing = {package for name, package in PACKAGE_OF.items() if not shutil.which(name)}
        raise LabError(f"{program} is not installed. On Debian or Ubuntu:\n"
                       f"    sudo apt-get install {' '.join(sorted(missing))}")


def run(command: Sequence[str], stdin: bytes = b"") -> bytes:
    """Run a short-lived program and return its output."""
    require(command[0])
    done = subprocess.run(command, input=stdin, capture_output=True)
    if done.returncode:
        raise LabError(f"{command[0]} failed:\n{done.stderr.decode(errors='replace').rstrip()}")
    return done.stdout
