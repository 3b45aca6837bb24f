/* SPDX-License-Identifier: MIT */
/* `pmukit stat --prometheus`: the text format of Prometheus. docs/fleets.md lists the metrics. */
#ifndef PMUKIT_CLI_STAT_PROMETHEUS_H
#define PMUKIT_CLI_STAT_PROMETHEUS_H

#include "cli/stat_series.h"

/* One page of metrics: the totals so far, and gauges of one result. */
struct cli_page {
	const struct pmk_result *result;
	bool adds;	  /* its counts are not yet in the totals */
	bool is_last;	  /* no other page will follow */
	const char *file; /* its name, to tell two writers on one machine apart */
};

int cli_prometheus_write(struct cli_series_set *totals, const struct cli_page *page, FILE *stream);

#endif
