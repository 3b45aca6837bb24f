/* SPDX-License-Identifier: MIT */
/* Read a total. */
#include "driver/total.h"

unsigned int pmk_drv_read(const struct pmk_drv_event *event, uint64_t *total)
{
	unsigned long state = pmk_drv_irq_save();
	unsigned int status = event->status;
	uintptr_t source = event->source;

	if (source) {
		pmk_drv_barrier(); /* or the read could overtake the work before it */
		*total = live_total(event, source, &status);
	} else {
		*total = event->offset;
	}
	pmk_drv_irq_restore(state);
	return status;
}
