/* SPDX-License-Identifier: MIT */
/* The driver on a machine. */
#include "rig.h"

#define IRQ PMK_DRV_INTERRUPT
#define INST PMK_EVENT_INST_RETIRED
#define CYCLE PMK_EVENT_CPU_CYCLES

const struct way ways[] = {
	{ { PMK_VPMU_V1, 4, true, IRQ }, INST, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V1, 4, true, IRQ }, CYCLE, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V2, 6, true, IRQ }, INST, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V2, 0, true, IRQ }, CYCLE, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V3, 6, true, IRQ }, INST, PMK_DRV_CHAINED },
	{ { PMK_VPMU_V3, 6, true, IRQ }, CYCLE, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V3, 6, true, IRQ | PMK_DRV_HAS_MRRC }, CYCLE, PMK_DRV_LONG },
	{ { PMK_VPMU_V3, 6, true, IRQ | PMK_DRV_HAS_MRRC }, CYCLE, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V3P5, 6, true, IRQ }, INST, PMK_DRV_CHAINED },
	{ { PMK_VPMU_V3P5, 6, true, IRQ | PMK_DRV_HAS_MRRC }, INST, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V3, 31, false, IRQ }, INST, PMK_DRV_CHAINED },
	{ { PMK_VPMU_V3, 6, false, IRQ }, INST, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V3, 6, false, IRQ }, CYCLE, PMK_DRV_CHAINED },
	{ { PMK_VPMU_V3, 0, false, IRQ }, CYCLE, PMK_DRV_LONG },
	{ { PMK_VPMU_V3, 0, false, IRQ }, CYCLE, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V3P5, 31, false, IRQ }, INST, PMK_DRV_LONG },
	{ { PMK_VPMU_V3P5, 6, false, IRQ }, INST, PMK_DRV_EXTENDED },
	{ { PMK_VPMU_V3P5, 6, false, IRQ | PMK_DRV_NO_LONG_EVENTS }, INST, PMK_DRV_CHAINED },
	{ { PMK_VPMU_V3P5, 6, false, IRQ | PMK_DRV_NO_LONG_EVENTS }, INST, PMK_DRV_EXTENDED },
};

const size_t way_count = sizeof(ways) / sizeof(ways[0]);

static void on_interrupt(uintptr_t pc)
{
	assert_true(pmk_drv_handle_interrupt(&((struct rig *)machine)->cpu, pc));
}

void rig_power_on(struct rig *rig, struct model model)
{
	assert_int_equal(machine_init(&rig->machine, model.mode, model.counters, model.aarch32), 0);
	rig->machine.handler = on_interrupt;
}

int rig_start_driver(struct rig *rig, unsigned int options)
{
	int error;

	/* The probe waits for the cycle counter to move. */
	rig->machine.access_cost = 1;
	error = pmk_drv_init(&rig->cpu, options);
	rig->machine.access_cost = 0;
	assert_int_equal(pmk_drv_set_ring(&rig->cpu, rig->ring, RING_SIZE), 0);
	return error;
}

void rig_boot(struct rig *rig, struct model model)
{
	rig_power_on(rig, model);
	assert_int_equal(rig_start_driver(rig, model.options), 0);
}

void rig_open_and_start(struct rig *rig, struct pmk_drv_group *group, struct pmk_drv_event *events,
			unsigned int count)
{
	assert_int_equal(pmk_drv_open(&rig->cpu, group, events, count), 0);
	pmk_drv_start(group);
}

uint64_t exact_total(const struct pmk_drv_event *event)
{
	uint64_t total;

	assert_int_equal(pmk_drv_read(event, &total), PMK_DRV_EXACT);
	assert_int_equal(machine->refusals, 0);
	return total;
}
