# Looks for what the compiler alone may lack.
include(CheckIncludeFile)
include(CheckIncludeFiles)

# Debian's musl-gcc sees none of the system's headers. Lend it the kernel's, without glibc's.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  check_include_file(linux/perf_event.h PMUKIT_HAS_KERNEL_HEADERS)
  if(NOT PMUKIT_HAS_KERNEL_HEADERS)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-multiarch OUTPUT_VARIABLE multiarch
      OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    set(PMUKIT_KERNEL_HEADERS ${PROJECT_BINARY_DIR}/kernel-headers)
    file(MAKE_DIRECTORY ${PMUKIT_KERNEL_HEADERS})
    foreach(name linux asm asm-generic)
      set(directory /usr/include/${multiarch}/${name})
      if(NOT IS_DIRECTORY ${directory})
        set(directory /usr/include/${name})
      endif()
      if(NOT IS_DIRECTORY ${directory})
        message(FATAL_ERROR "pmukit needs Linux's headers: install linux-libc-dev or linux-headers")
      endif()
      file(CREATE_LINK ${directory} ${PMUKIT_KERNEL_HEADERS}/${name} SYMBOLIC)
    endforeach()
  endif()
endif()

# A toolchain file for clang seldom names the assembler's target, which would then be the host.
if(CMAKE_C_COMPILER_TARGET AND NOT CMAKE_ASM_COMPILER_TARGET)
  set(CMAKE_ASM_COMPILER_TARGET ${CMAKE_C_COMPILER_TARGET})
endif()

# Unless told, build the command where its libraries are at hand.
set(command_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED PMUKIT_COMMAND)
  check_include_files("jansson.h;libfdt.h;zlib.h;elfutils/libdw.h;libiberty/demangle.h"
    PMUKIT_HAS_COMMAND_HEADERS)
  if(PMUKIT_HAS_COMMAND_HEADERS)
    set(command_by_default ON)
  else()
    message(NOTICE "Building the library alone: docs/installing.md lists what the command needs")
  endif()
endif()
