pmukit_firmware(driver_facts SOURCES driver_facts.c)
