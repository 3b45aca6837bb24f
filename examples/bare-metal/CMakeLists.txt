pmukit_firmware(count SOURCES count.c)
pmukit_firmware(tasks SOURCES tasks.c LIBRARIES pmukit_driver_names)

# It has a Makefile of its own; this holds it to the project's warnings.
if(PMUKIT_FIRMWARE_ARCH STREQUAL aarch64)
  add_library(own_firmware OBJECT ../own-firmware/main.c)
endif()
