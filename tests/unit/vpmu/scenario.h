/* SPDX-License-Identifier: MIT */
/* Any string of bytes, played as a guest's life on both the virtual PMU and the reference. */
#ifndef PMUKIT_TESTS_VPMU_SCENARIO_H
#define PMUKIT_TESTS_VPMU_SCENARIO_H

#include <pmukit/vpmu.h>

/* A back end, and the way to make it count. */
struct scenario_source {
	struct pmk_vpmu_backend *(*start)(const uint16_t *events, size_t event_count);
	void (*add)(uint16_t event, unsigned int el, uint64_t count);
	uint64_t (*distance)(uint16_t event, unsigned int el); /* optional */
};

extern const struct scenario_source scenario_software_source;

/* What the scenarios so far have reached, which shows that they are not idle. */
struct scenario_reach {
	unsigned long reads, refusals, interrupts, migrations;
};

extern struct scenario_reach scenario_reach;

/* Prints the first difference between the two, and aborts. */
void scenario_play(const struct scenario_source *source, const uint8_t *bytes, size_t size);

#endif
