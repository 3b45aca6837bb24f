/* SPDX-License-Identifier: MIT */
/* Device registers, by instructions plain enough for a hypervisor to decode when they trap. */
#ifndef PMUKIT_FIRMWARE_MMIO_H
#define PMUKIT_FIRMWARE_MMIO_H

#include <stdint.h>

#ifdef __aarch64__
#define MMIO_WORD "%w0"
#else
#define MMIO_WORD "%0"
#endif

static inline uint32_t mmio_read(uintptr_t address)
{
	uint32_t value;

	__asm__ volatile("ldr " MMIO_WORD ", [%1]" : "=r"(value) : "r"(address) : "memory");
	return value;
}

static inline void mmio_write(uintptr_t address, uint32_t value)
{
	__asm__ volatile("str " MMIO_WORD ", [%1]" : : "r"(value), "r"(address) : "memory");
}

#endif
