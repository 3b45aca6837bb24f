/* SPDX-License-Identifier: MIT */
/* The result between two snapshots. */
#ifndef PMUKIT_COUNT_INTERVAL_H
#define PMUKIT_COUNT_INTERVAL_H

#include "count/counters.h"

struct pmk_snapshot {
	const pmk_counters *counters;
	uint64_t taken_ns;
	uint64_t elapsed_ns; /* since the open, through any resets */
	unsigned int late_polls;
	struct pmk_reading readings[];
};

/* `is_whole` means that `from` is the open or the last reset. */
int pmk_interval_result(const pmk_snapshot *from, const pmk_snapshot *to, bool is_whole,
			struct pmk_result **result);

#endif
