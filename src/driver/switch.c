/* SPDX-License-Identifier: MIT */
/* Move groups on and off the counters: for a task switch, and for a loss of power. */
#include "driver/total.h"

PMK_DRV_INLINE void resume(struct pmk_drv_cpu *cpu, const struct pmk_drv_group *group)
{
	for_each_event(event, group) {
		if (!pmk_drv_is_aarch32() || event->type != NO_TYPE)
			pmk_drv_counter_set_type(event->counter, event->type);
		if (event->means_used == PMK_DRV_CHAINED)
			pmk_drv_counter_set_type(event->counter + 1, cpu->chain_type);
		event->cpu = cpu;
		event->source = event->home;
		arm(event, event->offset, room_after(event, event->offset));
	}
	pmk_drv_reg_write(PMK_PMINTENSET, group->interrupts);
	pmk_drv_barrier(); /* start with the new types and values */
	pmk_drv_reg_write(PMK_PMCNTENSET, group->running);
}

PMK_DRV_INLINE void suspend(const struct pmk_drv_group *group)
{
	pmk_drv_reg_write(PMK_PMCNTENCLR, group->counters);
	pmk_drv_reg_write(PMK_PMINTENCLR, group->counters);
	pmk_drv_barrier(); /* read values that have stopped */
	for_each_event(event, group) {
		event->offset = settle(event);
		event->source = 0;
	}
	pmk_drv_reg_write(PMK_PMOVSCLR, group->counters);
}

void pmk_drv_load(struct pmk_drv_cpu *cpu, struct pmk_drv_group *group)
{
	group->cpu = cpu;
	group->next = cpu->loaded;
	cpu->loaded = group;
	cpu->free &= ~group->counters;
	resume(cpu, group);
}

void pmk_drv_unload(struct pmk_drv_cpu *cpu, struct pmk_drv_group *group)
{
	struct pmk_drv_group **link = &cpu->loaded;

	suspend(group);
	while (*link != group)
		link = &(*link)->next;
	*link = group->next;
	group->cpu = NULL;
	cpu->free |= group->counters;
}

static void mark_displaced(const struct pmk_drv_group *group)
{
	if (group->running)
		for_each_event(event, group)
			event->status |= PMK_DRV_DISPLACED;
}

void pmk_drv_switch(struct pmk_drv_cpu *cpu, struct pmk_drv_group *next)
{
	unsigned long state = pmk_drv_irq_save();

	if (cpu->task)
		pmk_drv_unload(cpu, cpu->task);
	cpu->task = NULL;
	if (next && next->per_task) {
		if (next->counters & ~cpu->free || next->needs & ~cpu->features) {
			mark_displaced(next);
		} else {
			cpu->task = next;
			pmk_drv_load(cpu, next);
		}
	}
	pmk_drv_irq_restore(state);
}

void pmk_drv_save(struct pmk_drv_cpu *cpu)
{
	unsigned long state = pmk_drv_irq_save();

	while (cpu->loaded) {
		struct pmk_drv_group *group = cpu->loaded;

		pmk_drv_unload(cpu, group);
		group->next = cpu->saved;
		cpu->saved = group;
	}
	pmk_drv_irq_restore(state);
}

void pmk_drv_restore(struct pmk_drv_cpu *cpu)
{
	unsigned long state = pmk_drv_irq_save();

	if (cpu->present && !cpu->loaded)
		pmk_drv_reset(cpu);
	while (cpu->saved) {
		struct pmk_drv_group *group = cpu->saved;

		cpu->saved = group->next;
		pmk_drv_load(cpu, group);
	}
	pmk_drv_irq_restore(state);
}
