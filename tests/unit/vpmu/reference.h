/* SPDX-License-Identifier: MIT */
/* A slow and plain model of the PMU. It shares no code with src/, and steps event by event. */
#ifndef PMUKIT_TESTS_VPMU_REFERENCE_H
#define PMUKIT_TESTS_VPMU_REFERENCE_H

#include <pmukit/vpmu.h>

struct reference_counter {
	uint64_t value;
	uint32_t type;
	bool enabled, interrupt, flag;
};

struct reference {
	enum pmk_vpmu_mode mode;
	unsigned int counters, features;
	uint16_t identity;
	uint32_t denied; /* one event, or a number that is no event */
	const uint16_t *events;
	size_t event_count;

	/* All from here on is cleared by a reset. */
	struct reference_counter counter[32];
	bool e, d, x, dp, lc, lp;
	unsigned int selected, user, spare_cycles;
};

/* An instruction, by the fields that an assembler would be given. */
struct instruction {
	enum pmk_vpmu_form form;
	unsigned int op0, op1, crn, crm, op2;
	unsigned int el;
	bool write;
};

void reference_reset(struct reference *pmu);
void reference_event(struct reference *pmu, unsigned int event, unsigned int el);
bool reference_irq(const struct reference *pmu);

/* How many such events overflow a counter, if `limit` or fewer do; else 0. */
unsigned int reference_distance(const struct reference *pmu, unsigned int event, unsigned int el,
				unsigned int limit);

/* An encoding that is no register of the PMU is PMK_VPMU_UNDEFINED. */
enum pmk_vpmu_result reference_access(struct reference *pmu, const struct instruction *instruction,
				      uint64_t *value);

#endif
