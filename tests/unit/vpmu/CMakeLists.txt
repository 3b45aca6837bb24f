find_package(ZLIB REQUIRED) # an independent CRC
add_library(vpmu_scenario OBJECT reference.c scenario.c)

pmukit_unit_test(vpmu LIBRARIES pmukit_vpmu)
pmukit_unit_test(vpmu_syndrome LIBRARIES pmukit_vpmu)
pmukit_unit_test(vpmu_state LIBRARIES pmukit_vpmu ZLIB::ZLIB)
target_compile_definitions(test_vpmu_state PRIVATE SAMPLE="${CMAKE_CURRENT_SOURCE_DIR}/state-v1.bin")
pmukit_unit_test(vpmu_hardware SOURCES silicon.c LIBRARIES pmukit_vpmu_hardware_external)
pmukit_unit_test(vpmu_property SOURCES silicon.c
  LIBRARIES vpmu_scenario pmukit_vpmu_hardware_external)

# The self-test over a shared library, which tests/vpmu/test_faults.py replaces with faulty ones.
get_target_property(sources pmukit_vpmu SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/vpmu/)
add_library(replaceable_vpmu SHARED ${sources})
add_executable(selftest_replaceable $<TARGET_OBJECTS:machine>)
target_link_libraries(selftest_replaceable PRIVATE selftest_host_checks replaceable_vpmu)
target_link_options(selftest_replaceable PRIVATE LINKER:--enable-new-dtags)
