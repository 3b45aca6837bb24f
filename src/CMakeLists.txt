# The freestanding parts build everywhere.
add_subdirectory(catalog)
add_subdirectory(driver)
add_subdirectory(vpmu)

if(PMUKIT_FIRMWARE)
  return()
endif()

# libpmukit: compiled once, for the static and the shared library.
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_library(pmukit_objects OBJECT)
set_target_properties(pmukit_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(pmukit_objects PRIVATE -ffunction-sections -fdata-sections)
add_subdirectory(base)
add_subdirectory(machine)
add_subdirectory(perf)
add_subdirectory(cause)
add_subdirectory(result)
add_subdirectory(metric)
add_subdirectory(count)
add_subdirectory(region)
add_subdirectory(sample)

find_package(Threads REQUIRED)

function(pmukit_library target kind)
  add_library(${target} ${kind})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME pmukit)
  target_link_libraries(${target} PRIVATE pmukit_objects pmukit_catalog pmukit_catalog_text
    PUBLIC Threads::Threads)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  install(TARGETS ${target})
endfunction()

pmukit_library(pmukit_static STATIC)
if(PMUKIT_STATIC)
  target_link_options(pmukit_static INTERFACE -static -Wl,--gc-sections)
  add_library(pmukit::pmukit ALIAS pmukit_static)
else()
  set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/libpmukit.map)
  pmukit_library(pmukit_shared SHARED)
  set_target_properties(pmukit_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${version_script})
  # nodelete: the destructors of threads' regions and the polling thread outlive a dlclose().
  target_link_options(pmukit_shared PRIVATE
    LINKER:--version-script=${version_script},-z,nodelete,-Bsymbolic-functions)
  add_library(pmukit::pmukit ALIAS pmukit_shared)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/pmukit TYPE INCLUDE)

# The virtual PMU with its software back end, for emulators.
set_target_properties(pmukit_vpmu PROPERTIES POSITION_INDEPENDENT_CODE ON)
install(TARGETS pmukit_vpmu)

if(NOT PMUKIT_COMMAND)
  return()
endif()

# The command: all of it but main() is a library, so that unit tests can link it.
if(PMUKIT_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()
find_library(PMUKIT_JANSSON jansson REQUIRED)
add_library(pmukit_command STATIC)
target_compile_options(pmukit_command PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(pmukit_command PUBLIC pmukit_static ${PMUKIT_JANSSON} m)
# Archives where there are any: loading five more shared libraries would slow every `pmukit stat`.
foreach(library dw elf iberty z zstd lzma bz2)
  find_library(PMUKIT_LIBRARY_${library} NAMES lib${library}.a ${library} REQUIRED)
  target_link_libraries(pmukit_command PUBLIC ${PMUKIT_LIBRARY_${library}})
endforeach()
add_subdirectory(doctor)
add_subdirectory(analysis)
add_subdirectory(profile)
add_subdirectory(profile/record)
add_subdirectory(cli)
