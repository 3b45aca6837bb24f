/* SPDX-License-Identifier: MIT */
/* Serve overflows, from the interrupt or by polling. */
#include "driver/divide.h"
#include "driver/total.h"

static void push_sample(struct pmk_drv_ring *ring, const struct pmk_drv_group *group,
			const struct pmk_drv_event *event, uintptr_t pc, uint64_t periods)
{
	struct pmk_drv_sample *sample = &ring->samples[ring->head & (ring->capacity - 1)];

	if (ring->head - __atomic_load_n(&ring->tail, __ATOMIC_ACQUIRE) == ring->capacity) {
		ring->dropped += ring->dropped != UINT32_MAX;
		return;
	}
	sample->pc = pc;
	sample->period = event->period;
	sample->periods = periods;
	sample->task = group->task;
	sample->code = event->code;
	__atomic_store_n(&ring->head, ring->head + 1, __ATOMIC_RELEASE);
}

/*
 * Samples fall at whole multiples of the period, however late each interrupt is, so there is no
 * drift. A period too long for the counter takes several overflows, of which the last is a sample.
 */
static void reload(struct pmk_drv_cpu *cpu, const struct pmk_drv_group *group,
		   struct pmk_drv_event *event, uintptr_t pc)
{
	uint64_t total = settle(event), late = total - event->due, least_room = 0, room;

	if (event->period && (int64_t)late >= 0) {
		uint64_t periods = 1;

		if (late >= event->period) {
			periods += pmk_drv_divide(late, event->period);
			/* `offset` is the total at the overflow: this is the interrupt's own delay.
			 */
			if (total - event->offset >= event->period)
				least_room = PMK_DRV_THROTTLE - 1;
		}
		event->due += periods * event->period;
		push_sample(&cpu->ring, group, event, pc, periods);
	}
	room = event->due - total - 1;
	arm(event, total, room < least_room ? least_room : room);
}

/* The whole group pauses, so that its totals still cover the same instructions. */
static void reload_counters(struct pmk_drv_cpu *cpu, const struct pmk_drv_group *group,
			    unsigned long flags, uintptr_t pc)
{
	pmk_drv_reg_write(PMK_PMCNTENCLR, group->counters);
	pmk_drv_barrier();
	for_each_event(event, group)
		if (flags & event->flag)
			reload(cpu, group, event, pc);
	pmk_drv_reg_write(PMK_PMOVSCLR, flags);
	pmk_drv_barrier(); /* also lowers the line before the caller ends the interrupt */
	pmk_drv_reg_write(PMK_PMCNTENSET, group->running);
}

bool pmk_drv_handle_interrupt(struct pmk_drv_cpu *cpu, uintptr_t pc)
{
	unsigned long state = pmk_drv_irq_save();
	unsigned long flags = cpu->loaded ? pmk_drv_reg_read(PMK_PMOVSCLR) : 0;
	bool handled = false;

	for (const struct pmk_drv_group *group = cpu->loaded; group; group = group->next) {
		if (flags & group->interrupts) {
			cpu->grace = PMK_DRV_INTERRUPT_DEADLINE;
			reload_counters(cpu, group, flags & group->interrupts, pc);
			handled = true;
		}
	}
	pmk_drv_irq_restore(state);
	return handled;
}

/*
 * Polling reloads a counter before it can overflow. A flag is then proof that the deadline was
 * missed, and a clear one that no wrap was, with no need of a clock.
 */
void pmk_drv_poll(struct pmk_drv_cpu *cpu)
{
	unsigned long state = pmk_drv_irq_save();

	for (const struct pmk_drv_group *group = cpu->loaded; group; group = group->next) {
		for_each_event(event, group) {
			if (!event->wrap_flag || event->period)
				continue;
			if ((uint32_t)pmk_drv_source_read(event->source) >=
				    -PMK_DRV_POLL_DEADLINE ||
			    pmk_drv_reg_read(PMK_PMOVSCLR) & event->flag)
				reload_counters(cpu, group, event->flag, 0);
		}
	}
	pmk_drv_irq_restore(state);
}
