/* SPDX-License-Identifier: MIT */
/* What was asked for: the text of -M and PMUKIT_METRICS. */
#ifndef PMUKIT_METRIC_REQUEST_H
#define PMUKIT_METRIC_REQUEST_H

#include "base/arena.h"

struct pmk_metric_word {
	const char *name;    /* a metric, a group, "topdown" or "all" */
	const char *formula; /* NULL unless it was given as "name=formula" */
};

struct pmk_metric_request {
	size_t count;
	struct pmk_metric_word *words;
	char filter[4]; /* from a name such as "ipc:u"; it holds for the whole list */
};

/* Commas separate the words. Adds to a request that was zeroed, or filled by an earlier call. */
int pmk_metric_request_parse(struct pmk_metric_request *request, struct pmk_arena *arena,
			     const char *text);

#endif
