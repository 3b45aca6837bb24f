pmukit_firmware(count SOURCES count.c)
