/* SPDX-License-Identifier: MIT */
/* The formulas of each core and revision, as text. */
#ifndef PMUKIT_CATALOG_METRICS_H
#define PMUKIT_CATALOG_METRICS_H

#include "arch/fields.h"

#include <pmukit/catalog.h>

/* A revision rXpY is X << 4 | Y. */
#define PMK_LAST_REVISION 0xff

static inline unsigned int pmk_midr_revision(uint32_t midr)
{
	return PMK_MIDR_VARIANT(midr) << 4 | PMK_MIDR_REVISION(midr);
}

/* A unit also gives the range of a true value. The order is that of UNITS in catalog/facts.py. */
enum pmk_metric_unit {
	PMK_UNIT_PERCENT, /* 0 to 100 */
	PMK_UNIT_SHARE,	  /* 0 to 1 */
	PMK_UNIT_RATIO,	  /* this and the next three are never negative */
	PMK_UNIT_MPKI,
	PMK_UNIT_CYCLES,
	PMK_UNIT_PER_CYCLE,
	PMK_UNIT_ANY, /* a user's formula */
};

/* No string is NULL. In a list, spaces separate the words. */
struct pmk_metric_definition {
	const char *name, *formula, *description;
	const char *groups;
	const char *sample;    /* the events to sample where this is the bottleneck */
	const char *following; /* the metrics below it in the top-down tree, and groups to see */
	enum pmk_metric_unit unit;
};

struct pmk_metric_set;

/* Arm's formulas for a revision of a core, or else the portable ones. The core may be NULL. */
const struct pmk_metric_set *pmk_metric_set_of(const struct pmk_core *core, unsigned int revision);

bool pmk_metric_set_is_portable(const struct pmk_metric_set *set);

/* The list of the metrics at the top of the top-down tree. */
const char *pmk_metric_set_roots(const struct pmk_metric_set *set);

/*
 * The set's formulas in turn, from index 0; false past the last. Neighbours with one name are
 * alternatives, the better first.
 */
bool pmk_metric_at(const struct pmk_metric_set *set, unsigned int index,
		   struct pmk_metric_definition *metric);

#endif
