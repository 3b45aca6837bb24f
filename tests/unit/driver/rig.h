/* SPDX-License-Identifier: MIT */
/* A machine with the driver on it, and the assertions that the driver's tests share. */
#ifndef PMUKIT_TESTS_RIG_H
#define PMUKIT_TESTS_RIG_H

#include "unit.h"

#include <pmukit/driver.h>

#include "machine.h"

#define RING_SIZE 128
#define WRAP (UINT64_C(1) << 32)

#define INSTRUCTIONS .code = PMK_EVENT_INST_RETIRED
#define CYCLES .code = PMK_EVENT_CPU_CYCLES

struct rig {
	struct machine machine; /* first, so that the current machine leads to its rig */
	struct pmk_drv_cpu cpu;
	struct pmk_drv_sample ring[RING_SIZE];
};

struct model {
	enum pmk_vpmu_mode mode;
	unsigned int counters;
	bool aarch32;
	unsigned int options; /* for pmk_drv_init() */
};

/* Each means of counting, on a PMU that has it. */
struct way {
	struct model model;
	uint16_t code;
	enum pmk_drv_means means;
};

extern const struct way ways[];
extern const size_t way_count;
#define for_each_way(way) for (const struct way *(way) = ways; (way) < ways + way_count; (way)++)

/* Power a machine on; then start the driver on it, with a ring, and return pmk_drv_init()'s result.
 */
void rig_power_on(struct rig *rig, struct model model);
int rig_start_driver(struct rig *rig, unsigned int options);

/* Both, which must succeed. */
void rig_boot(struct rig *rig, struct model model);

void rig_open_and_start(struct rig *rig, struct pmk_drv_group *group, struct pmk_drv_event *events,
			unsigned int count);

/* The total, which must be exact. No access so far may have been refused. */
uint64_t exact_total(const struct pmk_drv_event *event);

#endif
