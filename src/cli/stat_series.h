/* SPDX-License-Identifier: MIT */
/*
 * Running totals of a run of intervals, as a monitoring system wants them: none ever decreases, and
 * each event that was counted is in just one.
 */
#ifndef PMUKIT_CLI_STAT_SERIES_H
#define PMUKIT_CLI_STAT_SERIES_H

#include "base/arena.h"

#include <pmukit/result.h>

/* One event on one core type, in one part of the target. */
struct cli_series {
	const char *key;
	/* An interval's count goes to the total of the status that it had. */
	uint64_t totals[PMK_PARTIAL + 1];
	/* What nested cgroups have counted, and has yet to be taken off this one's counts. */
	uint64_t owed;
	bool owes_estimate;
};

/* What one interval has for a series. */
struct cli_reading {
	struct cli_series *series;
	const struct pmk_value *value;
	struct cli_reading *outer; /* that of the nearest cgroup around this one; or NULL */
};

/* Empty when zeroed. */
struct cli_series_set {
	struct pmk_arena arena;
	void *tree;
};

/* The series of that key, which is added if it is new. NULL when out of memory. */
struct cli_series *cli_series_of(struct cli_series_set *set, const char *key);
void cli_series_free(struct cli_series_set *set);

/* Adds one interval. */
void cli_series_add(const struct cli_reading *readings, size_t count);

#endif
