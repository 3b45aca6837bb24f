# Targets of tests/programs.

if(CMAKE_CROSSCOMPILING)
  add_executable(lab_loop lab_loop.c)
  if(PMUKIT_STATIC)
    target_link_options(lab_loop PRIVATE -static)
  endif()
endif()
