/* SPDX-License-Identifier: MIT */
/* From a thread's running sums to judged values. */
#include "region/thread.h"

#include "count/hotplug.h"
#include "count/ticks.h"
#include "result/merge.h"

#include <stdlib.h>

/* Copies the sums between two of the owner's writes, and returns the number of calls in them. */
static uint64_t copy_sums(const struct pmk_tally *tally, size_t event_count, struct pmk_sums *copy)
{
	/* A yield would not let in a writer of lower real-time priority. */
	const struct timespec pause = { .tv_nsec = 1000 };
	const uint64_t *from = (const uint64_t *)&tally->sums;
	uint64_t *to = (uint64_t *)copy;

	for (;; nanosleep(&pause, NULL)) {
		uint64_t sequence = __atomic_load_n(&tally->sequence, __ATOMIC_ACQUIRE);
		bool was_reset = PMK_LOAD(tally->wants_reset);

		for (size_t i = 0; i < pmk_sums_bytes(event_count) / sizeof(*to); i++)
			to[i] = PMK_LOAD(from[i]);
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
		if (sequence % 2 || sequence != PMK_LOAD(tally->sequence))
			continue;
		if (was_reset)
			pmk_sums_clear(copy, event_count, sequence);
		return (sequence - copy->first_sequence) / 2;
	}
}

static void judge_event(const struct pmk_region_thread *thread, size_t index, struct pmk_sums *sums,
			struct pmk_result *result, struct pmk_scope *scope)
{
	const pmk_counters *counters = thread->counters;
	const struct pmk_event *event = &counters->events[index];
	const struct pmk_verdict *unseen = pmk_unseen_reason(counters, index);
	const struct pmk_extras *extras = &pmk_extras_of(sums, thread->event_count)[index];
	uint64_t plain_ticks = sums->ticks.total - sums->recursive_ticks - sums->timed_ticks;
	uint64_t enabled_ns = pmk_ticks_to_ns(plain_ticks) + sums->timed_on_cpu_ns;
	struct pmk_sighting sightings[2] = {
		{ .raw = pmk_spreads_of(sums)[index].total - extras->recursive,
		  .running_ns = enabled_ns - extras->gap_ns },
		{ .absent = unseen ? unseen : pmk_stray_reason(counters, index) },
	};
	struct pmk_observation observation = {
		.event = event,
		.enabled_ns = enabled_ns,
		.progress = pmk_progress_owed(counters, event, true),
		.may_have_wrapped = counters->late_polls && pmk_is_polled(counters, index),
		.sighting_count = sightings[1].absent ? 2 : 1,
		.sightings = sightings,
	};
	struct pmk_judgement shares[2];
	struct pmk_judgement total = pmk_judge(pmk_result_arena(result), &observation, shares);
	struct pmk_value *value = pmk_scope_add_event(result, scope, event->name);

	if (!value)
		return;
	value->note = event->note;
	value->event = pmk_event_real_names(pmk_result_arena(result), event);
	value->min = pmk_spreads_of(sums)[index].min;
	value->max = pmk_spreads_of(sums)[index].max;
	value->overhead = thread->own_cost[index];
	value->net =
		pmk_excess(total.count, (scope->calls - sums->recursive_calls) * value->overhead +
						sums->inner_calls * thread->outer_cost[index]);
	pmk_judgement_store(result, value, event, &total);
}

static void judge_tally(const struct pmk_region_thread *thread, struct pmk_sums *sums,
			struct pmk_result *scratch, struct pmk_scope *scope)
{
	scope->elapsed_ns = pmk_ticks_to_ns(sums->ticks.total - sums->recursive_ticks);
	if (scope->calls) {
		scope->min_ns = pmk_ticks_to_ns(sums->ticks.min);
		scope->max_ns = pmk_ticks_to_ns(sums->ticks.max);
	}
	for (size_t i = 0; i < thread->event_count; i++)
		judge_event(thread, i, sums, scratch, scope);
}

/* Only the part for merged exited threads is ever added to twice, and it is the last. */
static struct pmk_scope *part_for(struct pmk_result *result, struct pmk_scope *region, int tid)
{
	struct pmk_scope *part = region->part_count ? region->parts[region->part_count - 1] : NULL;

	if (part && part->tid == tid)
		return part;
	part = pmk_scope_add_part(result, region);
	if (part)
		part->tid = tid;
	return part;
}

void pmk_region_thread_collect(const struct pmk_region_thread *thread, struct pmk_result *result,
			       int tid)
{
	struct pmk_sums *sums = calloc(1, pmk_sums_bytes(thread->event_count));
	struct pmk_result *scratch = pmk_result_new();
	bool is_whole = sums && scratch;

	for (const struct pmk_tally *tally = thread->first_tally; tally && is_whole;
	     tally = tally->next) {
		struct pmk_scope *judged = pmk_result_add_total(scratch);
		struct pmk_scope *region = pmk_result_region(result, tally->name, tally->parent);
		struct pmk_scope *part = region ? part_for(result, region, tid) : NULL;

		is_whole = judged && part;
		if (!is_whole)
			break;
		judged->calls = copy_sums(tally, thread->event_count, sums);
		judge_tally(thread, sums, scratch, judged);
		pmk_scope_add(result, region, judged);
		pmk_scope_add(result, part, judged);
	}
	pmk_result_arena(result)->failed |= !is_whole || pmk_result_arena(scratch)->failed;
	pmk_result_free(scratch);
	free(sums);
}
