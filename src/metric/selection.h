/* SPDX-License-Identifier: MIT */
/* The metrics that were asked for, on the core types at hand: from a request to their values. */
#ifndef PMUKIT_METRIC_SELECTION_H
#define PMUKIT_METRIC_SELECTION_H

#include "metric/book.h"

struct pmk_selection {
	struct pmk_arena arena;
	struct pmk_metric_request request;
	size_t book_count; /* one for each core type; at least 1 */
	struct pmk_book *books;
	size_t name_count;
	const char **names; /* groups expanded, in the order asked, each once */
	bool has_topdown;
};

/*
 * A name that no core has is an error. One that only these cores lack is not, so that a script
 * runs anywhere: its value is unsupported. Close the selection also after an error, and do not
 * move it while it is open.
 */
int pmk_selection_open(struct pmk_selection *selection, const char *request,
		       const struct pmk_metric_core *cores, size_t core_count);
void pmk_selection_close(struct pmk_selection *selection);

/* Whether one formula serves every core type, so that it can be applied to their totals. */
bool pmk_selection_is_uniform(const struct pmk_selection *selection, const char *name);

enum pmk_event_reader {
	PMK_FOR_COMMAND,
	PMK_FOR_REGIONS, /* user activity by default; loaded files' events go by number */
	PMK_FOR_PERF,	 /* every event goes by number */
};

/*
 * The events to count, as a list for pmk_open(); empty if there are none. A metric's events share
 * a group, if the counters allow.
 */
int pmk_selection_events(struct pmk_selection *selection, enum pmk_event_reader reader,
			 const char **events);

/* Gives the result's total, with its parts, and its regions their metrics. */
int pmk_selection_evaluate(const struct pmk_selection *selection, struct pmk_result *result);

#endif
