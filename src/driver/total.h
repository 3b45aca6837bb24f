/* SPDX-License-Identifier: MIT */
/*
 * The arithmetic between an event's total and its counter.
 *
 * A counter is loaded with minus the distance to its next overflow, and the total is `offset` plus
 * the counter's signed value. So one rule serves 64-bit, chained and extended counters, sampled or
 * not, and events that pass before an overflow is handled are never lost.
 */
#ifndef PMUKIT_DRIVER_TOTAL_H
#define PMUKIT_DRIVER_TOTAL_H

#include "driver/internal.h"

/*
 * The total of an event that is on its counter, with interrupts masked. One flag cannot say how
 * often an extended counter overflowed; only a value still close to 0 vouches for once.
 */
PMK_DRV_INLINE uint64_t live_total(const struct pmk_drv_event *event, uintptr_t source,
				   unsigned int *status)
{
	unsigned long wrap_flag = event->wrap_flag;
	uint64_t value = pmk_drv_source_read(source);

	if (wrap_flag) {
		value = (uint64_t)(int32_t)value;
		if (__builtin_expect(!!(pmk_drv_reg_read(PMK_PMOVSCLR) & wrap_flag), 0)) {
			pmk_drv_barrier(); /* the first value may be older than the flag */
			value = (uint32_t)pmk_drv_source_read(source);
			if (value >= event->cpu->grace)
				*status |= PMK_DRV_MAY_HAVE_WRAPPED;
		}
	}
	return event->offset + value;
}

/* The same, for a counter that is about to be rewritten: any doubt stays with the event. */
PMK_DRV_INLINE uint64_t settle(struct pmk_drv_event *event)
{
	unsigned int status = event->status;
	uint64_t total = live_total(event, event->source, &status);

	event->status = status;
	return total;
}

/*
 * How many events may pass before the one that overflows. A sample that fell due just as its task
 * was switched out is taken at the task's next event. An event that only counts has `due` 0, so a
 * 64-bit counter of it simply holds the total.
 */
PMK_DRV_INLINE uint64_t room_after(const struct pmk_drv_event *event, uint64_t total)
{
	uint64_t room = event->due - total - 1;

	return event->period && (int64_t)room < 0 ? 0 : room;
}

/* Load the counter, which is stopped. The caller clears its flag. */
PMK_DRV_INLINE void arm(struct pmk_drv_event *event, uint64_t total, uint64_t room)
{
	uint64_t value = ~(room < event->max_room ? room : event->max_room);
	unsigned int counter = event->counter;

	event->offset = total - value;
	if (event->means_used == PMK_DRV_CHAINED)
		pmk_drv_counter_write(counter + 1, value >> 32);
	if (pmk_drv_is_aarch32() && event->write_mask >> 32)
		pmk_drv_mcrr_cycles(value);
	else
		pmk_drv_counter_write(counter, value & event->write_mask);
}

#endif
