# find_package(pmukit-freestanding): pmukit::driver, pmukit::driver_names, pmukit::catalog,
# pmukit::catalog_text, pmukit::vpmu and pmukit::vpmu_hardware, compiled with the caller's flags.
if(NOT TARGET pmukit_driver)
  foreach(pmukit_part catalog driver vpmu)
    add_subdirectory("${CMAKE_CURRENT_LIST_DIR}/src/${pmukit_part}"
      "${CMAKE_CURRENT_BINARY_DIR}/pmukit-${pmukit_part}" EXCLUDE_FROM_ALL)
  endforeach()
endif()
