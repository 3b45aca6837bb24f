add_library(vpmu_scenario OBJECT reference.c scenario.c)

pmukit_unit_test(vpmu_property LIBRARIES vpmu_scenario pmukit_vpmu)
