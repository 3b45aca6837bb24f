/* SPDX-License-Identifier: MIT */
/*
 * The arithmetic between an event's total and its counter.
 *
 * A counter holds minus the distance to its next overflow, and the total is `offset` plus that
 * signed value. A reload moves the same amount from one to the other. So one rule serves 64-bit,
 * chained and extended counters, and no event is lost while an overflow waits to be handled.
 */
#ifndef PMUKIT_DRIVER_TOTAL_H
#define PMUKIT_DRIVER_TOTAL_H

#include "driver/internal.h"

/* In AArch32 every single counter is an extended one, and they are the case worth inlining. */
#define is_short_source(source) (pmk_drv_is_aarch32() && (source) <= PMK_CYCLE_COUNTER)
#define is_aarch32_pair(source) (pmk_drv_is_aarch32() && (source) > PMK_DRV_NO_SOURCE)

/* The signed value of a counter that has not overflowed. */
PMK_DRV_INLINE uint64_t signed_value(const struct pmk_drv_event *event)
{
	uintptr_t source = event->source;
	uint64_t value;

	if (is_short_source(source))
		return (uint64_t)(int32_t)pmk_drv_counter_read(source);
	value = pmk_drv_source_read(source);
	return !pmk_drv_is_aarch32() && event->wrap_flag ? (uint64_t)(int32_t)value : value;
}

/* One flag cannot say how often a counter overflowed; only a value still near 0 vouches for once.
 */
PMK_DRV_INLINE unsigned int status_after_wrap(const struct pmk_drv_cpu *cpu, uint32_t value)
{
	return value < cpu->grace ? PMK_DRV_EXACT : PMK_DRV_MAY_HAVE_WRAPPED;
}

/*
 * Write a stopped counter, and if asked its type. Where it overflows at 64 bits, an extended
 * event's negative value has its upper half all ones: that bias carries bit 31 on to the overflow.
 */
PMK_DRV_INLINE void program(const struct pmk_drv_cpu *cpu, const struct pmk_drv_event *event,
			    uint64_t value, bool with_type)
{
	unsigned long low = pmk_drv_is_aarch32() ? value : value & event->write_mask;
	unsigned int counter = event->counter;

	if (counter < PMK_CYCLE_COUNTER) {
		unsigned long previous = pmk_drv_select(counter);

		if (with_type)
			pmk_drv_reg_write(PMK_PMXEVTYPER, event->type);
		pmk_drv_reg_write(PMK_PMXEVCNTR, low);
		if (event->means_used == PMK_DRV_CHAINED) {
			pmk_drv_reg_write(PMK_PMSELR, counter + 1);
			pmk_drv_barrier();
			if (with_type)
				pmk_drv_reg_write(PMK_PMXEVTYPER, cpu->chain_type);
			pmk_drv_reg_write(PMK_PMXEVCNTR, value >> 32);
		}
		pmk_drv_reg_write(PMK_PMSELR, previous);
		return;
	}
	if (with_type)
		pmk_drv_counter_program(counter, event->type, low);
	else
		pmk_drv_counter_write(counter, low);
	if (pmk_drv_is_aarch32() && cpu->pmcr & PMK_PMCR_LC)
		pmk_drv_mcrr_cycles(value);
}

#endif
