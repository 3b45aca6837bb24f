"""An Arm machine under QEMU, with exact instruction counts. main.py is the way in."""
