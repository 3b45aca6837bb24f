/* SPDX-License-Identifier: MIT */
/* One metric's value on one set of counts, or the reason why it has none. */
#ifndef PMUKIT_METRIC_COMPUTE_H
#define PMUKIT_METRIC_COMPUTE_H

#include "metric/inputs.h"
#include "result/metrics.h"

/* Fills all but the metric's name and its core types. Its strings go into the arena. */
void pmk_metric_compute(struct pmk_metric *metric, struct pmk_arena *arena,
			const struct pmk_book_entry *entry, const struct pmk_counts *counts,
			uint64_t elapsed_ns);

void pmk_metric_conclude(struct pmk_metric *metric, struct pmk_arena *arena,
			 struct pmk_verdict verdict);

#endif
