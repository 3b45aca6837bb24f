# Names and numbers are apart from descriptions and formulas, so that firmware can link them alone.
add_library(pmukit_catalog OBJECT cores.c events.c aliases.c)
add_library(pmukit_catalog_text OBJECT descriptions.c metrics.c)
if(NOT PMUKIT_FIRMWARE)
  set_target_properties(pmukit_catalog pmukit_catalog_text PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
