/* SPDX-License-Identifier: MIT */
/* The command line of `pmukit compare`. */
#ifndef PMUKIT_CLI_COMPARE_OPTIONS_H
#define PMUKIT_CLI_COMPARE_OPTIONS_H

#include "cli/compare_report.h"
#include "cli/compare_runs.h"
#include "cli/output.h"
#include "count/machine_metrics.h"

/* User activity is what any user may count, and what repeats best from run to run. */
#define COMPARE_DEFAULT_EVENTS "instructions:u,cycles:u,task-clock"

struct compare_command {
	struct compare_report report;
	struct compare_runs runs;
	struct pmk_machine_metrics metrics;
	struct cli_output output;
	const char *request, *core;
	int (*print)(struct compare_report *report, FILE *stream);
	bool is_strict;

	char **words; /* the subjects, as find_subjects() takes them */
	size_t word_count;
};

/* Free the comparison's arena also after a failure. */
int cli_compare_parse(int argc, char **argv, struct compare_command *command);

#endif
