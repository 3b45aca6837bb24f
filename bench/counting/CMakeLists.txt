add_compile_definitions(_GNU_SOURCE)

add_executable(bench_counting ours.c)
target_link_libraries(bench_counting PRIVATE pmukit_static)

add_executable(command_cost command_cost.c)
target_link_libraries(command_cost PRIVATE pmukit_static)

# The benchmark links this against the guest's PAPI.
add_library(bench_papi STATIC papi.c)
