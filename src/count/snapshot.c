/* SPDX-License-Identifier: MIT */
/* Snapshots, and the result between two of them. */
#include "count/counters.h"

#include "base/error.h"
#include "base/util.h"
#include "count/hotplug.h"
#include "result/build.h"

#include <stdlib.h>

struct pmk_snapshot {
	const pmk_counters *counters;
	uint64_t taken_ns;
	uint64_t elapsed_ns; /* since the open, through any resets */
	unsigned int late_polls;
	struct pmk_reading readings[];
};

struct interval {
	const pmk_counters *counters;
	const pmk_snapshot *from, *to;
	bool is_whole;
	struct pmk_result *result;
	struct pmk_arena *scratch;
};

/* The places that one scope adds up, and their counters. */
struct span {
	size_t first_place, end_place;
	size_t first_counter, end_counter;
};

static pmk_snapshot *new_snapshot(const pmk_counters *counters)
{
	pmk_snapshot *snapshot =
		calloc(1, sizeof(*snapshot) + counters->counter_count * sizeof(struct pmk_reading));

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
	zero->elapsed_ns = counters->zero_elapsed_ns;
	zero->late_polls = counters->zero_late_polls;
	for (size_t i = 0; i < counters->counter_count; i++)
		zero->readings[i] = counters->counters[i].zero;
	return zero;
}

/*
 * A running thread's counters are read one after another, so at the start of an interval the later
 * ones have moved on. Up to this much of a gap is that, and not time that went uncounted.
 */
static uint64_t reading_skew(uint64_t spread_ns, uint64_t enabled_ns)
{
	return PMK_MIN(spread_ns, enabled_ns / 100 + PMK_NOTICEABLE_NS);
}

/* Adds one place's counters of one event. Returns the time for which the target ran there. */
static uint64_t add_place(const struct interval *interval, size_t event, size_t *next, size_t end,
			  struct pmk_sighting *sightings)
{
	const struct pmk_counter *counters = interval->counters->counters;
	size_t place = counters[*next].slot.place;
	uint64_t enabled_ns = 0, running_ns = 0, earliest = UINT64_MAX, latest = 0;

	for (; *next < end && counters[*next].slot.place == place; ++*next) {
		const struct pmk_reading *from = &interval->from->readings[*next];
		const struct pmk_reading *to = &interval->to->readings[*next];
		struct pmk_sighting *sighting = &sightings[counters[*next].slot.encoding];

		if (counters[*next].slot.event != event)
			continue;
		sighting->raw += pmk_excess(to->value, from->value);
		sighting->running_ns += pmk_excess(to->running_ns, from->running_ns);
		sighting->enabled_ns += pmk_excess(to->enabled_ns, from->enabled_ns);
		running_ns += pmk_excess(to->running_ns, from->running_ns);
		if (counters[*next].keeps_time)
			enabled_ns += pmk_excess(to->enabled_ns, from->enabled_ns);
		earliest = PMK_MIN(earliest, from->enabled_ns);
		latest = PMK_MAX(latest, from->enabled_ns);
	}
	if (place != PMK_NO_PLACE &&
	    enabled_ns <= running_ns + reading_skew(pmk_excess(latest, earliest), enabled_ns))
		return running_ns;
	return enabled_ns;
}

static bool span_touches(const pmk_counters *counters, struct span span,
			 const struct pmk_cpuset *cpus, size_t *touches)
{
	*touches = 0;
	for (size_t place = span.first_place; place < span.end_place; place++)
		*touches += pmk_cpuset_has(cpus, counters->places[place].cpu);
	return *touches;
}

/* CPUs that cannot count the event have no counter to keep their time, so the clock stands in. */
static uint64_t add_unseen_cpus(const struct interval *interval, struct span span,
				struct pmk_sighting *sightings)
{
	const struct pmk_machine *machine = &interval->counters->host->machine;
	uint64_t elapsed_ns = PMK_MAX(interval->to->elapsed_ns - interval->from->elapsed_ns, 1);
	uint64_t unseen_ns = 0;
	size_t cpus;

	for (size_t i = 0; i < machine->cluster_count; i++) {
		if (sightings[i].absent &&
		    span_touches(interval->counters, span, &machine->clusters[i].cpus, &cpus))
			unseen_ns += sightings[i].enabled_ns = cpus * elapsed_ns;
	}
	return unseen_ns;
}

static void observe(const struct interval *interval, size_t index, struct span span,
		    struct pmk_sighting *sightings, struct pmk_observation *observation)
{
	const pmk_counters *counters = interval->counters;
	const struct pmk_event *event = &counters->events[index];
	const struct pmk_treatment *treatments = counters->plan.treatments[index];
	bool counts_cpus = counters->target == PMK_TARGET_CPUS;

	*observation = (struct pmk_observation){
		.event = event,
		.knows_residency = counts_cpus || event->source == PMK_SOURCE_SHARED,
		.progress = pmk_progress_owed(counters, event, interval->is_whole),
		.may_have_wrapped = interval->to->late_polls != interval->from->late_polls &&
				    pmk_is_polled(counters, index),
		.sighting_count = event->encoding_count,
		.sightings = sightings,
	};
	if (event->source != PMK_SOURCE_SHARED)
		observation->flaw = pmk_hotplug_verdict(counters, span.first_place, span.end_place);
	for (size_t i = 0; i < event->encoding_count; i++) {
		sightings[i].is_crowded = treatments[i].is_crowded;
		if (!pmk_encoding_counts(&event->encodings[i]))
			sightings[i].absent = &event->encodings[i].absent;
	}
	for (size_t next = span.first_counter; next < span.end_counter;)
		observation->enabled_ns +=
			add_place(interval, index, &next, span.end_counter, sightings);

	if (counts_cpus && event->source == PMK_SOURCE_CORES) {
		observation->enabled_ns += add_unseen_cpus(interval, span, sightings);
	} else if (treatments[0].unseen) {
		sightings[observation->sighting_count++].absent = treatments[0].unseen;
		observation->knows_residency = false;
		if (counts_cpus)
			observation->enabled_ns =
				(span.end_place - span.first_place) *
				(interval->to->elapsed_ns - interval->from->elapsed_ns);
	} else if (event->source == PMK_SOURCE_SHARED) {
		for (size_t i = 0; i < event->encoding_count; i++)
			if (sightings[i].absent)
				observation->enabled_ns += sightings[i].enabled_ns =
					interval->to->elapsed_ns - interval->from->elapsed_ns;
	}
}

static void add_shares(const struct interval *interval, struct span span, struct pmk_value *value,
		       const struct pmk_event *event, const struct pmk_judgement *shares)
{
	const struct pmk_machine *machine = &interval->counters->host->machine;
	struct pmk_arena *arena = pmk_result_arena(interval->result);
	size_t cpus;

	for (size_t i = 0; i < machine->cluster_count; i++) {
		const struct pmk_cluster *cluster = &machine->clusters[i];
		struct pmk_value *share;

		if (interval->counters->target == PMK_TARGET_CPUS &&
		    !span_touches(interval->counters, span, &cluster->cpus, &cpus))
			continue;
		share = pmk_value_add_core_type(interval->result, value, cluster->name);
		if (!share)
			return;
		pmk_judgement_store(interval->result, share, event, &shares[i]);
		if (pmk_encoding_counts(&event->encodings[i]))
			share->event = pmk_arena_copy(arena, event->encodings[i].real_name);
		share->pmu = pmk_arena_copy(arena, cluster->pmu ? cluster->pmu->name : NULL);
		share->cpus = pmk_cpuset_format(arena, &cluster->cpus);
		share->midr = cluster->midr;
	}
}

static void add_event(const struct interval *interval, struct span span, struct pmk_scope *scope,
		      size_t index)
{
	const struct pmk_event *event = &interval->counters->events[index];
	size_t room = event->encoding_count + 1;
	struct pmk_sighting *sightings =
		pmk_arena_alloc(interval->scratch, room, sizeof(*sightings));
	struct pmk_judgement *shares = pmk_arena_alloc(interval->scratch, room, sizeof(*shares));
	struct pmk_value *value = pmk_scope_add_event(interval->result, scope, event->name);
	struct pmk_observation observation;
	struct pmk_judgement total;

	if (!sightings || !shares || !value)
		return;
	observe(interval, index, span, sightings, &observation);
	total = pmk_judge(interval->scratch, &observation, shares);
	pmk_judgement_store(interval->result, value, event, &total);
	value->note = pmk_arena_copy(pmk_result_arena(interval->result), event->note);
	value->event = pmk_event_real_names(pmk_result_arena(interval->result), event);
	if (event->source == PMK_SOURCE_CORES)
		add_shares(interval, span, value, event, shares);
}

static void fill_scope(const struct interval *interval, struct span span, struct pmk_scope *scope,
		       bool is_total)
{
	scope->elapsed_ns = interval->to->elapsed_ns - interval->from->elapsed_ns;
	for (size_t i = 0; i < interval->counters->event_count; i++)
		if (is_total || interval->counters->events[i].source != PMK_SOURCE_SHARED)
			add_event(interval, span, scope, i);
}

static void fill_result(const struct interval *interval)
{
	const pmk_counters *counters = interval->counters;
	struct pmk_scope *total = pmk_result_add_total(interval->result);
	struct span span = { 0, counters->place_count, 0, counters->counter_count };

	if (!total)
		return;
	fill_scope(interval, span, total, true);
	span = (struct span){ 0 };
	for (size_t place = 0; counters->flags & PMK_SPLIT_TARGET && place < counters->place_count;
	     place++) {
		struct pmk_scope *part = pmk_scope_add_part(interval->result, total);

		if (!part)
			return;
		span = (struct span){ place, place + 1, span.end_counter, span.end_counter };
		while (span.end_counter < counters->counter_count &&
		       counters->counters[span.end_counter].slot.place == place)
			span.end_counter++;
		part->cpu = counters->places[place].cpu;
		part->tid = counters->places[place].tid;
		part->name = pmk_arena_copy(pmk_result_arena(interval->result),
					    counters->place_names[place]);
		fill_scope(interval, span, part, false);
	}
}

static int subtract(const pmk_snapshot *from, const pmk_snapshot *to, bool is_whole,
		    struct pmk_result **result)
{
	struct pmk_arena scratch = { 0 };
	struct interval interval = { to->counters, from, to, is_whole, NULL, &scratch };
	int error;

	if (from->counters != to->counters)
		return pmk_fail(EINVAL, "the snapshots are of different handles");
	if (from->taken_ns > to->taken_ns || from->elapsed_ns > to->elapsed_ns)
		return pmk_fail(EINVAL, is_whole ? "the snapshot is older than the last reset"
						 : "the snapshots are in the wrong order");
	interval.result = pmk_result_new();
	if (interval.result)
		fill_result(&interval);
	error = pmk_result_finish(interval.result, pmk_arena_check(&scratch), result);
	pmk_arena_free(&scratch);
	return error;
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
