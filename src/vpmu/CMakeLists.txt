add_library(pmukit_vpmu STATIC access.c counters.c features.c soft.c state.c syndrome.c vpmu.c)
if(NOT TARGET pmukit::vpmu)
  add_library(pmukit::vpmu ALIAS pmukit_vpmu)
endif()
target_include_directories(pmukit_vpmu
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../../include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_options(pmukit_vpmu PRIVATE -ffreestanding -fno-stack-protector)

function(pmukit_vpmu_hardware_library name driver)
  add_library(${name} STATIC EXCLUDE_FROM_ALL hardware.c)
  target_link_libraries(${name} PUBLIC pmukit_vpmu ${driver})
  target_compile_options(${name} PRIVATE -ffreestanding -fno-stack-protector)
endfunction()

# The same with the hardware back end, wherever there is a driver to build it on.
if(TARGET pmukit_driver)
  pmukit_vpmu_hardware_library(pmukit_vpmu_hardware pmukit_driver)
  add_library(pmukit::vpmu_hardware ALIAS pmukit_vpmu_hardware)
endif()
if(TARGET pmukit_driver_external)
  pmukit_vpmu_hardware_library(pmukit_vpmu_hardware_external pmukit_driver_external)
endif()
