add_library(machine OBJECT machine.c)
target_link_libraries(machine PUBLIC pmukit_driver_external)

foreach(part setup totals sampling)
  pmukit_unit_test(driver_${part} SOURCES rig.c
    LIBRARIES machine pmukit_driver_external_names pmukit_vpmu)
endforeach()

# All of the host's self-test but the virtual PMU, so that a faulty one can be linked in its place.
include(${PROJECT_SOURCE_DIR}/firmware/selftest/sources.cmake)
add_library(selftest_host_checks STATIC selftest_host.c ${PMUKIT_SELFTEST_SOURCES}
  ${PROJECT_SOURCE_DIR}/firmware/common/print.c)
target_include_directories(selftest_host_checks PRIVATE ${PROJECT_SOURCE_DIR}/firmware)
target_link_libraries(selftest_host_checks PRIVATE machine pmukit_catalog)

add_executable(selftest_host $<TARGET_OBJECTS:machine>)
target_link_libraries(selftest_host PRIVATE selftest_host_checks pmukit_vpmu)
foreach(machine cycles v1 v2 v3 v3p1 v3p4 v3p5 "v3 0" "v3p5 31" "v3 1 aarch32" "v3p5 5 aarch32")
  string(REPLACE " " "_" name "selftest_${machine}")
  separate_arguments(machine)
  add_test(NAME ${name} COMMAND selftest_host ${machine})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endforeach()
