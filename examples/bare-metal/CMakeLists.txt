pmukit_firmware(count SOURCES count.c)
pmukit_firmware(tasks SOURCES tasks.c LIBRARIES pmukit_driver_names)
