# Targets of examples.
