/* SPDX-License-Identifier: MIT */
/* The instructions that reach a register of arch/registers.h. They exist on Arm alone. */
#ifndef PMUKIT_ARCH_SYSREG_H
#define PMUKIT_ARCH_SYSREG_H

#include "arch/registers.h"

/*
 * `reg` must be a constant. The value is as wide as a general register. Each access is also a
 * compiler barrier, so that the work being counted stays on its own side of it.
 */
#if defined(__aarch64__)

#define PMK_SYSREG_READ_ "mrs %0, s%c1_%c2_c%c3_c%c4_%c5"
#define PMK_SYSREG_WRITE_ "msr s%c1_%c2_c%c3_c%c4_%c5, %0"
#define PMK_SYSREG_HEAD_(reg) "i"(PMK_REG_OP0(reg)), "i"(PMK_REG_OP1(reg))

#elif defined(__arm__)

#define PMK_SYSREG_READ_ "mrc p%c1, %c2, %0, c%c3, c%c4, %c5"
#define PMK_SYSREG_WRITE_ "mcr p%c1, %c2, %0, c%c3, c%c4, %c5"
#define PMK_SYSREG_HEAD_(reg) "i"(15), "i"(PMK_REG_CP15_OPC1(reg))

#else
#error "only Arm has these registers"
#endif

#define PMK_SYSREG_OPERANDS_(reg) \
	PMK_SYSREG_HEAD_(reg), "i"(PMK_REG_CRN(reg)), "i"(PMK_REG_CRM(reg)), "i"(PMK_REG_OP2(reg))

#define pmk_sysreg_read(reg)                                 \
	__extension__({                                      \
		unsigned long value_;                        \
		__asm__ volatile(PMK_SYSREG_READ_            \
				 : "=r"(value_)              \
				 : PMK_SYSREG_OPERANDS_(reg) \
				 : "memory");                \
		value_;                                      \
	})

#define pmk_sysreg_write(reg, value)                                              \
	__asm__ volatile(PMK_SYSREG_WRITE_                                        \
			 :                                                        \
			 : "r"((unsigned long)(value)), PMK_SYSREG_OPERANDS_(reg) \
			 : "memory")

#define pmk_isb() __asm__ volatile("isb" : : : "memory")

#endif
