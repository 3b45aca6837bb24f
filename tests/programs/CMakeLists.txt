if(CMAKE_CROSSCOMPILING)
  add_executable(lab_loop lab_loop.c)
  if(PMUKIT_STATIC)
    target_link_options(lab_loop PRIVATE -static)
  endif()
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_executable(vpmu_loop vpmu_loop.c)
  target_link_libraries(vpmu_loop PRIVATE pmukit_static)
endif()
add_executable(workload workload.c)
target_compile_definitions(workload PRIVATE _GNU_SOURCE)
target_link_libraries(workload PRIVATE pmukit_static)

add_executable(hot hot.c)
target_compile_definitions(hot PRIVATE _GNU_SOURCE)
target_compile_options(hot PRIVATE -fno-omit-frame-pointer -fasynchronous-unwind-tables)
target_link_libraries(hot PRIVATE pmukit_static)
add_subdirectory(counting)

add_executable(sampling sampling.c)
target_compile_definitions(sampling PRIVATE _GNU_SOURCE)
target_link_libraries(sampling PRIVATE pmukit_static)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_options(sampling PRIVATE -mbranch-protection=pac-ret+leaf)
endif()

# Position-independent, and linked to the shared libstdc++, even where the rest is static.
foreach(variant fp dwarf)
  add_executable(stacks_${variant} stacks.cpp)
  target_compile_options(stacks_${variant} PRIVATE -O2 -g -fPIE
    $<IF:$<STREQUAL:${variant},fp>,-fno-omit-frame-pointer,-fomit-frame-pointer>
    $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>:-mbranch-protection=pac-ret>)
  target_link_options(stacks_${variant} PRIVATE -pie -pthread)
endforeach()

add_executable(doctor_stage doctor_stage.c)
target_compile_definitions(doctor_stage PRIVATE _GNU_SOURCE)
target_link_libraries(doctor_stage PRIVATE pmukit_static)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_executable(workload_shared workload.c)
  target_compile_definitions(workload_shared PRIVATE _GNU_SOURCE)
  target_link_libraries(workload_shared PRIVATE pmukit_shared)
  target_link_options(workload_shared PRIVATE LINKER:-z,lazy)
endif()
