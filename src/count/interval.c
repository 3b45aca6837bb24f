/* SPDX-License-Identifier: MIT */
/* The result between two snapshots: adds up their differences, and has each sum judged. */
#include "count/interval.h"

#include "base/util.h"
#include "count/cgroups.h"
#include "count/hotplug.h"
#include "result/build.h"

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
	bool is_total;
};

/*
 * A running thread's counters are read one after another, so at the start of an interval the later
 * ones have moved on. Up to this much of a gap is that, and not time that went uncounted.
 */
static uint64_t reading_skew(uint64_t spread_ns, uint64_t enabled_ns)
{
	return PMK_MIN(spread_ns, enabled_ns / 100 + PMK_NOTICEABLE_NS);
}

/* What a nested cgroup runs is in the total already, through the one that holds it. */
static bool adds_up(const pmk_counters *counters, struct span span, size_t place)
{
	return !span.is_total || !pmk_is_nested_place(counters, place);
}

static struct pmk_reading change_of(const struct interval *interval, size_t reading)
{
	const struct pmk_reading *from = &interval->from->readings[reading];
	const struct pmk_reading *to = &interval->to->readings[reading];

	return (struct pmk_reading){ pmk_excess(to->value, from->value),
				     pmk_excess(to->enabled_ns, from->enabled_ns),
				     pmk_excess(to->running_ns, from->running_ns) };
}

static struct pmk_reading clock_of(const struct interval *interval, size_t place)
{
	return change_of(interval, interval->counters->counter_count + place);
}

/* Adds one place's counters of one event. Returns the time for which the target ran there. */
static uint64_t add_place(const struct interval *interval, size_t event, size_t *next, size_t end,
			  struct pmk_sighting *sightings)
{
	const struct pmk_counter *counters = interval->counters->counters;
	size_t place = counters[*next].slot.place;
	uint64_t enabled_ns = 0, running_ns = 0, earliest = UINT64_MAX, latest = 0;

	for (; *next < end && counters[*next].slot.place == place; ++*next) {
		struct pmk_sighting *sighting = &sightings[counters[*next].slot.encoding];
		struct pmk_reading change;

		if (counters[*next].slot.event != event)
			continue;
		change = change_of(interval, *next);
		if (interval->counters->clock_count && place != PMK_NO_PLACE)
			sighting->is_untimed |=
				!pmk_mend_cgroup_times(&change, clock_of(interval, place));
		sighting->raw += change.value;
		sighting->running_ns += change.running_ns;
		sighting->enabled_ns += change.enabled_ns;
		running_ns += change.running_ns;
		if (counters[*next].keeps_time)
			enabled_ns += change.enabled_ns;
		earliest = PMK_MIN(earliest, interval->from->readings[*next].enabled_ns);
		latest = PMK_MAX(latest, interval->from->readings[*next].enabled_ns);
	}
	if (place != PMK_NO_PLACE &&
	    enabled_ns <= running_ns + reading_skew(pmk_excess(latest, earliest), enabled_ns))
		return running_ns;
	return enabled_ns;
}

static bool span_touches(const pmk_counters *counters, struct span span,
			 const struct pmk_cpuset *cpus)
{
	for (size_t place = span.first_place; place < span.end_place; place++)
		if (pmk_cpuset_has(cpus, counters->places[place].cpu))
			return true;
	return false;
}

/* How long a target of CPUs ran on these of them, or with NULL on all. */
static uint64_t time_on(const struct interval *interval, struct span span,
			const struct pmk_cpuset *cpus)
{
	const pmk_counters *counters = interval->counters;
	const pmk_snapshot *from = interval->from, *to = interval->to;
	uint64_t sum_ns = 0;

	for (size_t place = span.first_place; place < span.end_place; place++) {
		if (!adds_up(counters, span, place) ||
		    (cpus && !pmk_cpuset_has(cpus, counters->places[place].cpu)))
			continue;
		if (counters->clock_count)
			sum_ns += clock_of(interval, place).value;
		else
			sum_ns += PMK_MAX(to->elapsed_ns - from->elapsed_ns, 1);
	}
	return sum_ns;
}

/* CPUs that cannot count the event have no counter to keep their time, so a clock stands in. */
static uint64_t add_unseen_cpus(const struct interval *interval, struct span span,
				struct pmk_sighting *sightings)
{
	const struct pmk_machine *machine = &interval->counters->host->machine;
	uint64_t unseen_ns = 0;

	for (size_t i = 0; i < machine->cluster_count; i++)
		if (sightings[i].absent)
			unseen_ns += sightings[i].enabled_ns =
				time_on(interval, span, &machine->clusters[i].cpus);
	return unseen_ns;
}

static struct pmk_verdict flaw_of_places(const struct interval *interval, struct span span)
{
	const pmk_counters *counters = interval->counters;
	struct pmk_verdict flaw = pmk_hotplug_verdict(counters, span.first_place, span.end_place);

	pmk_verdict_worsen(&flaw,
			   pmk_cgroups_verdict(counters, span.first_place, span.end_place,
					       interval->from->taken_ns, interval->to->taken_ns));
	return flaw;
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
		observation->flaw = flaw_of_places(interval, span);
	for (size_t i = 0; i < event->encoding_count; i++) {
		sightings[i].is_crowded = treatments[i].is_crowded;
		if (!pmk_encoding_counts(&event->encodings[i]))
			sightings[i].absent = &event->encodings[i].absent;
	}
	for (size_t next = span.first_counter; next < span.end_counter;) {
		if (adds_up(counters, span, counters->counters[next].slot.place))
			observation->enabled_ns +=
				add_place(interval, index, &next, span.end_counter, sightings);
		else
			next++;
	}

	if (counts_cpus && event->source == PMK_SOURCE_CORES) {
		observation->enabled_ns += add_unseen_cpus(interval, span, sightings);
	} else if (pmk_stray_reason(counters, index)) {
		sightings[observation->sighting_count++].absent = pmk_stray_reason(counters, index);
	} else if (treatments[0].unseen) {
		sightings[observation->sighting_count++].absent = treatments[0].unseen;
		observation->knows_residency = false;
		if (counts_cpus)
			observation->enabled_ns = time_on(interval, span, NULL);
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

	for (size_t i = 0; i < machine->cluster_count; i++) {
		const struct pmk_cluster *cluster = &machine->clusters[i];
		struct pmk_value *share;

		if (interval->counters->target == PMK_TARGET_CPUS &&
		    !span_touches(interval->counters, span, &cluster->cpus))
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

static void fill_scope(const struct interval *interval, struct span span, struct pmk_scope *scope)
{
	scope->elapsed_ns = interval->to->elapsed_ns - interval->from->elapsed_ns;
	for (size_t i = 0; i < interval->counters->event_count; i++)
		if (span.is_total || interval->counters->events[i].source != PMK_SOURCE_SHARED)
			add_event(interval, span, scope, i);
}

static void add_part(const struct interval *interval, struct span span, struct pmk_scope *total)
{
	const pmk_counters *counters = interval->counters;
	const struct pmk_place *place = &counters->places[span.first_place];
	struct pmk_arena *arena = pmk_result_arena(interval->result);
	struct pmk_scope *part = pmk_scope_add_part(interval->result, total);

	if (!part)
		return;
	if (counters->flags & PMK_SPLIT_TARGET) {
		part->cpu = place->cpu;
		part->tid = place->tid;
		part->name = pmk_arena_copy(arena, counters->place_names[span.first_place]);
	}
	if (place->cgroup)
		part->cgroup = pmk_arena_copy(arena, place->cgroup->name);
	fill_scope(interval, span, part);
}

static void fill_result(const struct interval *interval)
{
	const pmk_counters *counters = interval->counters;
	struct pmk_scope *total = pmk_result_add_total(interval->result);
	struct span span = { 0, counters->place_count, 0, counters->counter_count, true };
	bool is_split = counters->flags & PMK_SPLIT_TARGET;
	size_t step = is_split ? 1 : pmk_places_of_one(counters);

	if (!total)
		return;
	fill_scope(interval, span, total);
	if (!is_split && !counters->cgroups.count)
		return;
	span = (struct span){ 0 };
	for (size_t place = 0; place < counters->place_count; place += step) {
		span = (struct span){ place, place + step, span.end_counter, span.end_counter,
				      false };
		while (span.end_counter < counters->counter_count &&
		       counters->counters[span.end_counter].slot.place < span.end_place)
			span.end_counter++;
		add_part(interval, span, total);
	}
}

int pmk_interval_result(const pmk_snapshot *from, const pmk_snapshot *to, bool is_whole,
			struct pmk_result **result)
{
	struct pmk_arena scratch = { 0 };
	struct interval interval = { to->counters, from, to, is_whole, pmk_result_new(), &scratch };
	int error;

	if (interval.result)
		fill_result(&interval);
	error = pmk_result_finish(interval.result, pmk_arena_check(&scratch), result);
	pmk_arena_free(&scratch);
	return error;
}
