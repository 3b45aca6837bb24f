add_library(pmukit_catalog OBJECT cores.c)
if(NOT PMUKIT_FIRMWARE)
  set_target_properties(pmukit_catalog PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
