/* SPDX-License-Identifier: MIT */
/* Saved counts, ours or perf's, and the core types that they are of. */
#ifndef PMUKIT_ANALYSIS_SAVED_H
#define PMUKIT_ANALYSIS_SAVED_H

#include "metric/book.h"

/* The exit status is that of the command that was counted; 0 if the file does not say. */
int read_saved(const char *path, struct pmk_result **result, int *exit_status);

/*
 * The core types that the result names; one of unknown kind if it names none. `core` (as for
 * parse_core_name()) and `pmu` say what the counts are of, or choose among several; either may be
 * NULL. The core types live as long as the result. Returns their number, or a negative errno.
 */
int saved_core_types(struct pmk_result *result, const char *core, const char *pmu,
		     struct pmk_metric_core **types);

/* Gives the result the metrics that the request names, in place of any that it had. */
int compute_saved_metrics(struct pmk_result *result, const char *request,
			  const struct pmk_metric_core *types, size_t type_count);

/* The same with `ipc` alone, in those scopes that have the counts for it. */
int add_default_ipc(struct pmk_result *result);

#endif
