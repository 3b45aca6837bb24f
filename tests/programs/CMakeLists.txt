# Targets of tests/programs.
