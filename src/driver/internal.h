/* SPDX-License-Identifier: MIT */
/* What the driver's files share. */
#ifndef PMUKIT_DRIVER_INTERNAL_H
#define PMUKIT_DRIVER_INTERNAL_H

#include <stddef.h>

#include <pmukit/driver.h>

#include "arch/fields.h"
#include "driver/counter.h"

#define CYCLE_BIT (1UL << PMK_CYCLE_COUNTER)
#define INSTRUCTION_BIT (CYCLE_BIT << 1) /* 0 where a long has 32 bits, as in AArch32 */

/* What a CPU has, and a task's group needs of each CPU that it runs on. */
enum {
	LONG_EVENTS = 1,
	SHORT_EVENTS = 2,
	LONG_CYCLES = 4,
	SHORT_CYCLES = 8,
	CHAINING = 16,
};

/* A type that no register takes, for the cycle counter of PMUv1. */
#define NO_TYPE UINT32_MAX

#define for_each_event(event, group) \
	for (struct pmk_drv_event * (event) = (group)->events; (event) != (group)->end; (event)++)

/* Volatile, or the compiler would turn the loop into a call of memset(). */
static inline void pmk_drv_zero(volatile void *object, size_t size)
{
	while (size--)
		((volatile char *)object)[size] = 0;
}

/* Record the fault, and return its negative error number. */
int pmk_drv_fail(struct pmk_drv_cpu *cpu, enum pmk_drv_fault fault);

/* Stop the counters, and clear their interrupt enables and flags. */
void pmk_drv_quiesce(unsigned long counters);

/* Bring the registers from any state to the driver's idle one. */
void pmk_drv_reset(const struct pmk_drv_cpu *cpu);

/* Choose a counter among `available` for each event, and fill in the events and the group. */
enum pmk_drv_fault pmk_drv_place(const struct pmk_drv_cpu *cpu, struct pmk_drv_group *group,
				 unsigned long available);

/* Put a group on its counters, which are free, or take it off them. Interrupts are masked. */
void pmk_drv_load(struct pmk_drv_cpu *cpu, struct pmk_drv_group *group);
void pmk_drv_unload(struct pmk_drv_cpu *cpu, struct pmk_drv_group *group);

#endif
