pmukit_firmware(driver_facts SOURCES driver_facts.c)
pmukit_firmware(left_alone SOURCES left_alone.c)
