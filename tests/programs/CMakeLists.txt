# Targets of tests/programs.

if(CMAKE_CROSSCOMPILING)
  add_executable(lab_loop lab_loop.c)
  if(PMUKIT_STATIC)
    target_link_options(lab_loop PRIVATE -static)
  endif()
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_executable(vpmu_loop vpmu_loop.c)
  target_link_options(vpmu_loop PRIVATE -static)
endif()
