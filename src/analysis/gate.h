/* SPDX-License-Identifier: MIT */
/* Conditions on a comparison, for CI: "instructions>2%", "ipc<-5%", "cycles@parse>1%". */
#ifndef PMUKIT_ANALYSIS_GATE_H
#define PMUKIT_ANALYSIS_GATE_H

#include "analysis/comparison.h"

/* Best to worst. All but the first fail. */
enum gate_outcome {
	GATE_PASSED,
	GATE_INCONCLUSIVE, /* past the limit, but by no significant difference */
	GATE_EXCEEDED,
	GATE_UNMEASURED, /* absent, without a value, or a known undercount */
};

struct gate {
	const char *text;
	const char *name;   /* without a filter, it also names the event with one */
	const char *region; /* "*" for every region; NULL for the whole command */
	bool is_upper_limit, includes_limit;
	double limit; /* of the change, in percent */

	/* After gate_check(). */
	enum gate_outcome outcome;
	const char *explanation; /* of the worst case */
};

int gate_parse(struct gate *gate, struct pmk_arena *arena, const char *text);

/* Holds every subject against the first. */
void gate_check(struct gate *gate, struct comparison *comparison);

static inline bool gate_failed(const struct gate *gate)
{
	return gate->outcome != GATE_PASSED;
}

#endif
