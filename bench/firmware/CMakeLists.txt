pmukit_firmware(driver_costs SOURCES driver_costs.c)
