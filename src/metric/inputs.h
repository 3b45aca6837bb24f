/* SPDX-License-Identifier: MIT */
/* Finding a formula's inputs among a scope's counts. */
#ifndef PMUKIT_METRIC_INPUTS_H
#define PMUKIT_METRIC_INPUTS_H

#include "metric/book.h"
#include "metric/spelling.h"

/* A `has_event` for a core that is not at hand: what the catalog and the loaded files say. */
bool pmk_catalog_has_event(const struct pmk_metric_core *core, const char *name);

/* A count that is of one core type, or of the whole. */
struct pmk_count {
	struct pmk_spelling spelling;
	int code;
	const struct pmk_value *value;
};

struct pmk_counts {
	const struct pmk_metric_core *core;
	const char *filter; /* that inputs must have, unless they name their own; or empty */
	size_t count;
	struct pmk_count *list;
};

/* The core type's shares of the scope's events, or else the events' totals. */
void pmk_counts_gather(struct pmk_counts *counts, struct pmk_arena *arena,
		       const struct pmk_scope *scope, const struct pmk_metric_core *core,
		       bool shares);

bool pmk_counts_have(const struct pmk_counts *counts, const char *input);

/*
 * A count for each input, NULL where there is none. Where an event was counted several times, they
 * are those that agree best: the same filter, and the same time on the counters.
 */
void pmk_counts_choose(const struct pmk_counts *counts, const struct pmk_formula *formula,
		       const struct pmk_count **chosen);

#endif
