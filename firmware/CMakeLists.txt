# Targets of firmware.
