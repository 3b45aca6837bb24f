/* SPDX-License-Identifier: MIT */
/* One line of `perf stat -x`: [time] [place] value, unit, event, [cgroup] [spread] time, share. */
#ifndef PMUKIT_ANALYSIS_PERF_ROW_H
#define PMUKIT_ANALYSIS_PERF_ROW_H

#include <stdbool.h>

#define PERF_ROW_SIZE 2048
#define PERF_SEPARATOR_SIZE 8

enum perf_row_kind {
	PERF_ROW_VALUE,
	PERF_ROW_NOT_COUNTED,
	PERF_ROW_NOT_SUPPORTED,
	PERF_ROW_NO_COUNT, /* a metric of perf's own, or nothing */
	PERF_ROW_TEXT,	   /* not meant as a count: a title, or the program's output */
	PERF_ROW_MALFORMED,
};

struct perf_row {
	enum perf_row_kind kind;
	char time[32], place[128], unit[32], event[256];
	double value;
	double running_ns; /* 0 if not given */
	double percent;	   /* of the time that it was counted; 100 if not given */
	bool is_rounded;
	bool is_partial; /* says the status column of `pmukit stat -x` */
	/* Of a malformed row. */
	int column;
	const char *problem;
};

/*
 * Reads a line shorter than PERF_ROW_SIZE. An empty separator is set from the first line that
 * holds a count.
 */
void perf_row_parse(struct perf_row *row, const char *line, char separator[PERF_SEPARATOR_SIZE]);

#endif
