# Another project may add this directory alone, and link pmukit::driver.
set(sources counter.c cpu.c explain.c group.c identify.c overflow.c place.c read.c samples.c
  switch.c)

# NAME is the driver. NAME_names adds pmk_drv_name_event(), and with it the catalog.
function(pmukit_driver_library name)
  set(options -Os -fomit-frame-pointer -ffreestanding -fno-stack-protector)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PUBLIC
    ${CMAKE_CURRENT_SOURCE_DIR}/../../include ${CMAKE_CURRENT_SOURCE_DIR}/..)
  target_compile_options(${name} PRIVATE ${options})
  if(TARGET pmukit_catalog)
    add_library(${name}_names STATIC EXCLUDE_FROM_ALL names.c)
    string(REPLACE pmukit_ pmukit:: alias ${name}_names)
    add_library(${alias} ALIAS ${name}_names)
    target_link_libraries(${name}_names PUBLIC ${name} PRIVATE pmukit_catalog)
    target_compile_options(${name}_names PRIVATE ${options})
  endif()
endfunction()

# For the CPU that the compiler targets.
if(PMUKIT_FIRMWARE OR NOT CMAKE_PROJECT_NAME STREQUAL "pmukit")
  pmukit_driver_library(pmukit_driver)
  add_library(pmukit::driver ALIAS pmukit_driver)
endif()

# Without the register layer: whoever links it supplies the functions of regs.h.
if(PMUKIT_UNIT_TESTS)
  pmukit_driver_library(pmukit_driver_external)
  target_compile_definitions(pmukit_driver_external PUBLIC PMK_DRV_EXTERNAL_REGS)
endif()
