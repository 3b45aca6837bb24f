/* SPDX-License-Identifier: MIT */
/* Did it change? Welch's test on two sets of runs, as an interval for the relative change. */
#ifndef PMUKIT_ANALYSIS_STATISTICS_H
#define PMUKIT_ANALYSIS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

struct summary {
	size_t runs;
	double mean, deviation, median, min, max;
	size_t outliers; /* counted, never dropped */
};

enum verdict {
	VERDICT_SAME, /* no significant difference */
	VERDICT_MORE,
	VERDICT_LESS,
	VERDICT_UNTESTED, /* one side has a single run, and differs */
};

struct change {
	enum verdict verdict;
	double percent; /* infinite from a baseline of zero */
	bool has_interval;
	double low, high;
};

/* Needs at least one value. Sorts the values. */
struct summary summarize(double *values, size_t count);

/* Confidence is between 0 and 1. */
struct change estimate_change(const struct summary *before, const struct summary *after,
			      double confidence);

/* The t for which Student's distribution has this share of its mass between -t and t. */
double student_t(double confidence, unsigned int degrees);

#endif
