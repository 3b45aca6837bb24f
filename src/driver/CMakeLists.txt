# Targets of src/driver.
