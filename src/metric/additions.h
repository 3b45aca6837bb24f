/* SPDX-License-Identifier: MIT */
/* Events and formulas given at run time, which come before the catalog's. */
#ifndef PMUKIT_METRIC_ADDITIONS_H
#define PMUKIT_METRIC_ADDITIONS_H

#include <stddef.h>

#include "catalog/metrics.h"

struct pmk_added_event {
	const char *name, *description;
	uint16_t code;
};

struct pmk_added_metric {
	struct pmk_metric_definition definition;
	double scale; /* of the value shown, not of its use in other formulas */
};

struct pmk_additions {
	const struct pmk_additions *next;
	uint32_t midr;	       /* of any revision; 0 for every core */
	const char *core_name; /* may be NULL */
	const char *roots;     /* of a top-down tree; may be NULL */
	size_t event_count, metric_count;
	struct pmk_added_event *events;
	struct pmk_added_metric *metrics;
};

/* For the command, before it starts a thread. They must last for ever; the latest come first. */
void pmk_additions_register(struct pmk_additions *additions);

/* Those of every core, to follow by `next`. */
const struct pmk_additions *pmk_all_additions(void);

/* The additions for a core in turn: pass NULL for the first, and get NULL after the last. */
const struct pmk_additions *pmk_additions_for(uint32_t midr, const struct pmk_additions *last);

/* NULL if no addition for the core has an event of this name. */
const struct pmk_added_event *pmk_added_event(uint32_t midr, const char *name);

#endif
