find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# pmukit_unit_test(NAME [SOURCES file...] [LIBRARIES target...]) builds and registers test_NAME.c.
function(pmukit_unit_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} test_${name}.c ${ARG_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
  target_compile_definitions(test_${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(test_${name} PRIVATE ${ARG_LIBRARIES} ${CMOCKA_LIBRARY})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  get_filename_component(directory ${part} DIRECTORY)
  add_subdirectory(${directory})
endforeach()
