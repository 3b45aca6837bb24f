set(sources counter.c cpu.c explain.c group.c identify.c overflow.c place.c read.c samples.c
  switch.c)

function(pmukit_driver_library name)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PUBLIC
    ${CMAKE_CURRENT_SOURCE_DIR}/../../include ${CMAKE_CURRENT_SOURCE_DIR}/..)
  target_compile_options(${name} PRIVATE -Os -fomit-frame-pointer -ffreestanding
    -fno-stack-protector)
endfunction()

# The driver, for the CPU that the compiler targets.
if(PMUKIT_FIRMWARE OR NOT PROJECT_NAME STREQUAL pmukit)
  pmukit_driver_library(pmukit_driver)
  add_library(pmukit::driver ALIAS pmukit_driver)
endif()

# The driver without its register layer: whoever links it supplies the functions of regs.h.
if(PMUKIT_UNIT_TESTS)
  pmukit_driver_library(pmukit_driver_external)
  target_compile_definitions(pmukit_driver_external PUBLIC PMK_DRV_EXTERNAL_REGS)
endif()
