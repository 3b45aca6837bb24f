/* SPDX-License-Identifier: MIT */
/* Running totals of a run of intervals. */
#include "cli/stat_series.h"

#include "base/util.h"
#include "count/cgroups.h"

#include <search.h>
#include <string.h>

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct cli_series *)a)->key, ((const struct cli_series *)b)->key);
}

struct cli_series *cli_series_of(struct cli_series_set *set, const char *key)
{
	struct cli_series *const *found =
		tfind(&(struct cli_series){ .key = key }, &set->tree, by_key);
	struct cli_series *series;

	if (found)
		return *found;
	series = pmk_arena_alloc(&set->arena, 1, sizeof(*series));
	if (!series)
		return NULL;
	series->key = pmk_arena_copy(&set->arena, key);
	return !set->arena.failed && tsearch(series, &set->tree, by_key) ? series : NULL;
}

void cli_series_free(struct cli_series_set *set)
{
	/* A node starts with its item. */
	while (set->tree)
		tdelete(*(void **)set->tree, &set->tree, by_key);
	pmk_arena_free(&set->arena);
}

/* All else that is not exact leaves some of the cgroup's work in the count of the one around it. */
static bool is_all_known(const struct pmk_value *value)
{
	return value->status == PMK_EXACT ||
	       strcmp(value->reason_id, pmk_cgroup_removed.reason_id) == 0;
}

static void charge_outer(const struct cli_reading *reading)
{
	const struct cli_reading *outer = reading->outer;

	while (outer && !pmk_status_has_value(outer->value->status))
		outer = outer->outer;
	if (!outer)
		return;
	if (pmk_status_has_value(reading->value->status))
		outer->series->owed += reading->value->count;
	outer->series->owes_estimate |= !is_all_known(reading->value);
}

/* Estimates, and reads a moment apart, can give a part more than the whole: that is carried on. */
static void add_count(struct cli_series *series, const struct pmk_value *value)
{
	enum pmk_status status = value->status;
	uint64_t paid = PMK_MIN(series->owed, value->count);

	if (series->owes_estimate && status == PMK_EXACT)
		status = PMK_ESTIMATED;
	series->totals[status] += value->count - paid;
	series->owed -= paid;
	series->owes_estimate &= series->owed != 0;
}

void cli_series_add(const struct cli_reading *readings, size_t count)
{
	for (size_t i = 0; i < count; i++)
		charge_outer(&readings[i]);
	for (size_t i = 0; i < count; i++)
		if (pmk_status_has_value(readings[i].value->status))
			add_count(readings[i].series, readings[i].value);
}
