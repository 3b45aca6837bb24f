/* SPDX-License-Identifier: MIT */
/*
 * The register layer: all that the driver asks of the CPU. On Arm each operation is an instruction
 * or two. With PMK_DRV_EXTERNAL_REGS they are functions, which a test or a simulator supplies.
 */
#ifndef PMUKIT_DRIVER_REGS_H
#define PMUKIT_DRIVER_REGS_H

#include <stdbool.h>
#include <stdint.h>

#include "arch/registers.h"

#ifdef PMK_DRV_EXTERNAL_REGS

/* In AArch32 these move 32 bits. */
uint64_t pmk_drv_reg_read(enum pmk_reg reg);
void pmk_drv_reg_write(enum pmk_reg reg, uint64_t value);

/* All 64 bits of PMCCNTR from AArch32: MRRC and MCRR. */
uint64_t pmk_drv_mrrc_cycles(void);
void pmk_drv_mcrr_cycles(uint64_t value);

bool pmk_drv_is_aarch32(void);
unsigned int pmk_drv_current_level(void);

/* Mask interrupts, and return the state to restore. */
unsigned long pmk_drv_irq_save(void);
void pmk_drv_irq_restore(unsigned long state);

/* Make earlier writes take effect, and earlier instructions count. */
void pmk_drv_barrier(void);

#else

#include "arch/sysreg.h"

#define pmk_drv_reg_read(reg) pmk_sysreg_read(reg)
#define pmk_drv_reg_write(reg, value) pmk_sysreg_write(reg, value)
#define pmk_drv_barrier() pmk_isb()

#ifdef __aarch64__

#define pmk_drv_is_aarch32() false
#define pmk_drv_mrrc_cycles() pmk_sysreg_read(PMK_PMCCNTR)
#define pmk_drv_mcrr_cycles(value) pmk_sysreg_write(PMK_PMCCNTR, value)

static inline unsigned int pmk_drv_current_level(void)
{
	unsigned long el;

	__asm__ volatile("mrs %0, CurrentEL" : "=r"(el));
	return el >> 2 & 3;
}

static inline unsigned long pmk_drv_irq_save(void)
{
	unsigned long daif;

	__asm__ volatile("mrs %0, daif; msr daifset, #3" : "=r"(daif) : : "memory");
	return daif;
}

static inline void pmk_drv_irq_restore(unsigned long daif)
{
	__asm__ volatile("msr daif, %0" : : "r"(daif) : "memory");
}

#else

#define pmk_drv_is_aarch32() true

static inline uint64_t pmk_drv_mrrc_cycles(void)
{
	uint64_t value;

	__asm__ volatile("mrrc p15, 0, %Q0, %R0, c9" : "=r"(value) : : "memory");
	return value;
}

static inline void pmk_drv_mcrr_cycles(uint64_t value)
{
	__asm__ volatile("mcrr p15, 0, %Q0, %R0, c9" : : "r"(value) : "memory");
}

/* The other Secure modes are at EL3 too, but cannot find that out without risking a fault. */
static inline unsigned int pmk_drv_current_level(void)
{
	enum {
		MODE = 0x1f,
		USER = 0x10,
		MONITOR = 0x16,
		HYP = 0x1a
	};
	unsigned long cpsr;

	__asm__ volatile("mrs %0, cpsr" : "=r"(cpsr));
	cpsr &= MODE;
	return cpsr == MONITOR ? 3 : cpsr == HYP ? 2 : cpsr != USER;
}

static inline unsigned long pmk_drv_irq_save(void)
{
	unsigned long cpsr;

	__asm__ volatile("mrs %0, cpsr; cpsid if" : "=r"(cpsr) : : "memory");
	return cpsr;
}

static inline void pmk_drv_irq_restore(unsigned long cpsr)
{
	__asm__ volatile("msr cpsr_c, %0" : : "r"(cpsr) : "memory");
}

#endif
#endif
#endif
