/* SPDX-License-Identifier: MIT */
/* The first pass over a perf.data file: every record but the samples. */
#ifndef PMUKIT_PROFILE_PERF_HISTORY_H
#define PMUKIT_PROFILE_PERF_HISTORY_H

#include "profile/perf_file.h"
#include "profile/tasks.h"

/* Fills `tasks`, and completes `file`. Returns the bytes of the records that made no sense. */
uint64_t pmk_perf_read_history(struct pmk_perf_file *file, struct pmk_tasks *tasks);

/* Without times, as after `perf record --per-thread`, the order of the records stands in. */
static inline bool pmk_perf_file_has_times(const struct pmk_perf_file *file)
{
	return file->attrs[0]->attr.sample_type & PERF_SAMPLE_TIME;
}

#endif
