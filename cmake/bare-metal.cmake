# Toolchain for bare metal. The Linux compilers serve, as no image links a C library.
set(CMAKE_SYSTEM_NAME Generic)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES PMUKIT_TRIPLET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${PMUKIT_TRIPLET})
set(CMAKE_C_COMPILER ${PMUKIT_TRIPLET}-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# The floating-point unit is off, and with the MMU off an unaligned access faults.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(PMUKIT_FIRMWARE_ARCH aarch64)
  set(machine "-mgeneral-regs-only -mstrict-align -mno-outline-atomics")
else()
  set(PMUKIT_FIRMWARE_ARCH armv7)
  set(machine "-march=armv7-a -mfloat-abi=soft -mno-unaligned-access")
endif()
set(CMAKE_ASM_FLAGS_INIT ${machine})
set(CMAKE_C_FLAGS_INIT "${machine} -ffreestanding -fno-pie -fno-stack-protector \
-fno-asynchronous-unwind-tables -fno-unwind-tables -ffunction-sections -fdata-sections")
