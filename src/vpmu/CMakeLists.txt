# Targets of src/vpmu.
