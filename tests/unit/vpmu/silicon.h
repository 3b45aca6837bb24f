/* SPDX-License-Identifier: MIT */
/* A CPU for the hardware back end to run on: the real driver, over a second virtual PMU. */
#ifndef PMUKIT_TESTS_VPMU_SILICON_H
#define PMUKIT_TESTS_VPMU_SILICON_H

#include <pmukit/driver.h>
#include <pmukit/vpmu.h>

struct silicon {
	bool aarch32;
	struct pmk_vpmu pmu;
	struct pmk_vpmu_soft events;
	struct pmk_drv_cpu driver;
	struct pmk_vpmu_hardware hardware;
};

/* The CPU that the driver's register layer reaches. */
extern struct silicon *silicon_current;

/* Makes it the current CPU, with 31 event counters, and initialises its driver. */
void silicon_boot(struct silicon *cpu, enum pmk_vpmu_mode mode, bool aarch32,
		  const uint16_t *events, size_t event_count);

/* What a hypervisor does when the current CPU's PMU interrupts; nothing if it does not. */
void silicon_take_interrupt(unsigned int el);

#endif
