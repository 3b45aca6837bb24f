/* SPDX-License-Identifier: MIT */
/* Running the commands of a comparison. */
#ifndef PMUKIT_CLI_COMPARE_RUNS_H
#define PMUKIT_CLI_COMPARE_RUNS_H

#include "analysis/comparison.h"
#include "cli/measure.h"

struct compare_runs {
	struct cli_measurement measurement; /* but for its command */
	uint64_t rounds, warm_ups;
	bool ignores_failure;
	size_t count;
	struct subject *subjects;
	char ***commands; /* one for each subject; NULL for a saved result */
	int cannot_run;	  /* a shell's 126 or 127, if that is why the runs failed; else 0 */
};

/*
 * Runs each command once in every round, and adds the results to its subject, which has room for
 * them. After Ctrl-C it returns with the runs so far.
 */
int run_interleaved(struct compare_runs *runs);

#endif
