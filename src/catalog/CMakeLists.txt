# Targets of src/catalog.
