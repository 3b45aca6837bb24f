#!/usr/bin/python3 -I
"""pmukit-lab: run a command on an emulated Arm machine."""
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.path.insert(0, str((Path(__file__).resolve().parent / "@PMUKIT_LAB_HOME@").resolve()))
    from pmukit_lab.main import main
    sys.exit(main("@PROJECT_VERSION@"))
