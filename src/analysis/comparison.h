/* SPDX-License-Identifier: MIT */
/* Results side by side: each quantity of each subject, against the first subject's. */
#ifndef PMUKIT_ANALYSIS_COMPARISON_H
#define PMUKIT_ANALYSIS_COMPARISON_H

#include "analysis/statistics.h"
#include "base/arena.h"
#include "result/verdict.h"

/* A command or a file. Each result is one run, or holds the counts of several. */
struct subject {
	const char *label;
	size_t result_count;
	struct pmk_result **results;
};

struct measurement {
	struct pmk_verdict verdict; /* the worst of any run; without a value, the rest is zero */
	struct summary summary;
	bool has_change; /* both it and the baseline have a value */
	struct change change;
};

enum quantity_kind {
	QUANTITY_TIME,
	QUANTITY_EVENT,
	QUANTITY_METRIC,
};

struct quantity {
	const char *region; /* NULL for the whole command */
	enum quantity_kind kind;
	const char *name, *unit;
	struct measurement *measurements; /* one for each subject */
};

/* Set the first three fields, zero the rest, and free the arena at the end. */
struct comparison {
	size_t subject_count;
	const struct subject *subjects;
	double confidence;

	struct pmk_arena arena;
	size_t quantity_count;
	struct quantity *quantities; /* those of one region are together */
	const char *warning;	     /* or NULL */
};

/* The comparison points into the subjects' results. */
int compare_subjects(struct comparison *comparison);

#endif
