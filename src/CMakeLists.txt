# The freestanding parts build everywhere.
add_subdirectory(catalog)
add_subdirectory(driver)
add_subdirectory(vpmu)

if(PMUKIT_FIRMWARE)
  return()
endif()
