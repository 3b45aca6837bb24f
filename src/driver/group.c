/* SPDX-License-Identifier: MIT */
/* The life of a group: open, start, stop and close. */
#include "driver/internal.h"

static int open_group(struct pmk_drv_cpu *cpu, struct pmk_drv_group *group,
		      struct pmk_drv_event *events, unsigned int count, bool per_task)
{
	unsigned long state = pmk_drv_irq_save();
	enum pmk_drv_fault fault = cpu->present ? PMK_DRV_NO_FAULT : PMK_DRV_NO_HARDWARE;

	/* Opening it twice would tie the list in a knot. */
	for (const struct pmk_drv_group *open = cpu->loaded; open; open = open->next)
		if (open == group)
			fault = PMK_DRV_BAD_ARGUMENT;
	if (fault != PMK_DRV_BAD_ARGUMENT)
		pmk_drv_zero(group, sizeof(*group));
	if (!count)
		fault = PMK_DRV_BAD_ARGUMENT;
	if (!fault) {
		group->events = events;
		group->end = events + count;
		fault = pmk_drv_place(
			cpu, group, per_task ? cpu->free | cpu->shared : cpu->free & ~cpu->shared);
	}
	if (!fault) {
		group->opener = cpu;
		group->per_task = per_task;
		if (per_task) {
			cpu->shared |= group->counters;
			cpu->task_groups++;
		} else {
			pmk_drv_load(cpu, group);
		}
	}
	pmk_drv_irq_restore(state);
	return pmk_drv_fail(cpu, fault);
}

int pmk_drv_open(struct pmk_drv_cpu *cpu, struct pmk_drv_group *group, struct pmk_drv_event *events,
		 unsigned int count)
{
	return open_group(cpu, group, events, count, false);
}

int pmk_drv_open_task(struct pmk_drv_cpu *cpu, struct pmk_drv_group *group,
		      struct pmk_drv_event *events, unsigned int count, uint32_t task)
{
	int error = open_group(cpu, group, events, count, true);

	if (!error)
		group->task = task;
	return error;
}

void pmk_drv_close(struct pmk_drv_group *group)
{
	unsigned long state = pmk_drv_irq_save();
	struct pmk_drv_cpu *cpu = group->opener;

	if (cpu) {
		if (group->cpu)
			pmk_drv_unload(cpu, group);
		if (cpu->task == group)
			cpu->task = NULL;
		if (group->per_task && !--cpu->task_groups)
			cpu->shared = 0;
		group->opener = NULL;
		group->per_task = false;
	}
	pmk_drv_irq_restore(state);
}

void pmk_drv_start(struct pmk_drv_group *group)
{
	unsigned long state = pmk_drv_irq_save();

	group->running = group->counters;
	if (group->cpu) {
		pmk_drv_reg_write(PMK_PMCNTENSET, group->counters);
		pmk_drv_barrier();
	}
	pmk_drv_irq_restore(state);
}

/* An overflow that is pending stays so, and is handled as usual. */
void pmk_drv_stop(struct pmk_drv_group *group)
{
	unsigned long state = pmk_drv_irq_save();

	if (group->cpu) {
		pmk_drv_barrier(); /* count all of the caller's work */
		pmk_drv_reg_write(PMK_PMCNTENCLR, group->counters);
		pmk_drv_barrier();
	}
	group->running = 0;
	pmk_drv_irq_restore(state);
}
