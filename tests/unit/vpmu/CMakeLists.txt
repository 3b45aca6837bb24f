find_package(ZLIB REQUIRED) # an independent CRC
add_library(vpmu_scenario OBJECT reference.c scenario.c)

pmukit_unit_test(vpmu LIBRARIES pmukit_vpmu)
pmukit_unit_test(vpmu_syndrome LIBRARIES pmukit_vpmu)
pmukit_unit_test(vpmu_state LIBRARIES pmukit_vpmu ZLIB::ZLIB)
target_compile_definitions(test_vpmu_state PRIVATE SAMPLE="${CMAKE_CURRENT_SOURCE_DIR}/state-v1.bin")
pmukit_unit_test(vpmu_hardware SOURCES silicon.c LIBRARIES pmukit_vpmu_hardware_external)
pmukit_unit_test(vpmu_property SOURCES silicon.c
  LIBRARIES vpmu_scenario pmukit_vpmu_hardware_external)

# tests/vpmu/test_fuzz.py builds this with libFuzzer, which only clang has.
add_library(fuzz_vpmu OBJECT fuzz_vpmu.c)
