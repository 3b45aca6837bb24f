"""Print the cached directory that holds some of Debian's packages, for cross builds to link."""
import argparse
import sys

from . import debian
from .arch import ARCHES
from .errors import LabError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite")
    parser.add_argument("arch", choices=list(ARCHES))
    parser.add_argument("packages", help="separated by commas or spaces")
    given = parser.parse_args()
    packages = given.packages.replace(",", " ").split()
    try:
        print(debian.tree("sysroot", given.suite, ARCHES[given.arch], packages))
    except (LabError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
