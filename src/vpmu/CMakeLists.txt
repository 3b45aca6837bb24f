add_library(pmukit_vpmu STATIC access.c counters.c features.c soft.c state.c syndrome.c vpmu.c)
add_library(pmukit::vpmu ALIAS pmukit_vpmu)
target_include_directories(pmukit_vpmu PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_options(pmukit_vpmu PRIVATE -ffreestanding)
