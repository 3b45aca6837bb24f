/* SPDX-License-Identifier: MIT */
/* Snapshots. */
#include "count/interval.h"

#include "base/error.h"
#include "base/util.h"
#include "count/cgroups.h"
#include "count/hotplug.h"

#include <stdlib.h>

static pmk_snapshot *new_snapshot(const pmk_counters *counters)
{
	pmk_snapshot *snapshot = calloc(1, sizeof(*snapshot) + pmk_reading_count(counters) *
								       sizeof(struct pmk_reading));

	if (snapshot)
		snapshot->counters = counters;
	return snapshot;
}

int pmk_snapshot_take(pmk_counters *counters, pmk_snapshot **snapshot)
{
	pmk_snapshot *taken;
	int error;

	if (!counters || !snapshot)
		return pmk_fail(EINVAL, "a snapshot needs a handle, and a place to go");
	*snapshot = NULL;
	taken = new_snapshot(counters);
	if (!taken)
		return pmk_out_of_memory();
	pmk_check_hotplug(counters);
	pmk_check_cgroups(counters);
	error = pmk_read_counters(counters, taken->readings);
	if (error) {
		free(taken);
		return error;
	}
	taken->taken_ns = pmk_now_ns();
	taken->elapsed_ns = counters->zero_elapsed_ns + pmk_elapsed_ns(counters);
	taken->late_polls = atomic_load(&counters->late_polls);
	*snapshot = taken;
	return 0;
}

void pmk_snapshot_free(pmk_snapshot *snapshot)
{
	free(snapshot);
}

static pmk_snapshot *snapshot_of_zero(const pmk_counters *counters)
{
	pmk_snapshot *zero = new_snapshot(counters);

	if (!zero)
		return NULL;
	zero->taken_ns = counters->reset_ns;
	zero->elapsed_ns = counters->zero_elapsed_ns;
	zero->late_polls = counters->zero_late_polls;
	for (size_t i = 0; i < pmk_reading_count(counters); i++)
		zero->readings[i] = counters->counters[i].zero;
	return zero;
}

static int subtract(const pmk_snapshot *from, const pmk_snapshot *to, bool is_whole,
		    struct pmk_result **result)
{
	if (from->counters != to->counters)
		return pmk_fail(EINVAL, "the snapshots are of different handles");
	if (from->taken_ns > to->taken_ns || from->elapsed_ns > to->elapsed_ns)
		return pmk_fail(EINVAL, is_whole ? "the snapshot is older than the last reset"
						 : "the snapshots are in the wrong order");
	return pmk_interval_result(from, to, is_whole, result);
}

int pmk_diff(const pmk_snapshot *from, const pmk_snapshot *to, struct pmk_result **result)
{
	pmk_snapshot *zero;
	int error;

	if (result)
		*result = NULL;
	if (!to || !result)
		return pmk_fail(EINVAL,
				"pmk_diff() needs a later snapshot, and a place for the result");
	if (from)
		return subtract(from, to, false, result);
	zero = snapshot_of_zero(to->counters);
	error = zero ? subtract(zero, to, true, result) : pmk_out_of_memory();
	free(zero);
	return error;
}

int pmk_totals(pmk_counters *counters, struct pmk_result **result)
{
	pmk_snapshot *now = NULL;
	int error = pmk_snapshot_take(counters, &now);

	if (error && result)
		*result = NULL;
	if (!error)
		error = pmk_diff(NULL, now, result);
	pmk_snapshot_free(now);
	return error;
}
