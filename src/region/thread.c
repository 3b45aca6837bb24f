/* SPDX-License-Identifier: MIT */
/* Setting up one thread's regions, and measuring what they cost. */
#include "region/thread.h"

#include "base/util.h"
#include "machine/threads.h"

#include <stdlib.h>

enum {
	CALIBRATION_ROUNDS = 8
};

/* No caller has this address. */
static const char matches_no_name;

void pmk_sums_clear(struct pmk_sums *sums, size_t event_count, uint64_t sequence)
{
	uint64_t *words = (uint64_t *)sums;

	for (size_t i = 0; i < pmk_sums_bytes(event_count) / sizeof(*words); i++)
		PMK_STORE(words[i], 0);
	PMK_STORE(sums->first_sequence, sequence);
	PMK_STORE(sums->ticks.min, UINT64_MAX);
	for (size_t i = 0; i < event_count; i++)
		PMK_STORE(pmk_spreads_of(sums)[i].min, UINT64_MAX);
}

struct pmk_tally *pmk_tally_new(struct pmk_region_thread *thread, const char *name)
{
	size_t bytes = offsetof(struct pmk_tally, sums) + pmk_sums_bytes(thread->event_count);
	struct pmk_tally *tally = pmk_arena_alloc(&thread->arena, 1, bytes);
	const char *copy = pmk_arena_copy(&thread->arena, name);

	if (thread->arena.failed || !tally) {
		thread->arena.failed = false;
		return NULL;
	}
	tally->name = copy;
	pmk_sums_clear(&tally->sums, thread->event_count, 0);
	return tally;
}

/* Frame 0 is the bottom, and the one past the last stands for every call that is too deep. */
static bool allocate_frames(struct pmk_region_thread *thread)
{
	const size_t frame_count = PMK_REGION_MAX_DEPTH + 3;
	size_t events = thread->event_count;
	struct pmk_times *times =
		pmk_arena_alloc(&thread->arena, frame_count * events, sizeof(*times));

	thread->frame_bytes =
		sizeof(struct pmk_frame) + sizeof(struct pmk_mark) + events * sizeof(uint64_t);
	thread->bottom = pmk_arena_alloc(&thread->arena, frame_count, thread->frame_bytes);
	thread->own_cost = pmk_arena_alloc(&thread->arena, events, sizeof(uint64_t));
	thread->outer_cost = pmk_arena_alloc(&thread->arena, events, sizeof(uint64_t));
	if (thread->arena.failed || !thread->bottom || !times)
		return false;
	for (size_t i = 0; i < frame_count; i++) {
		struct pmk_frame *frame = pmk_frame_at(thread, thread->bottom, i);

		*frame = (struct pmk_frame){ .key = &matches_no_name, .tally = &thread->discard };
		pmk_mark_of(frame)->times = &times[i * events];
	}
	thread->top = thread->bottom;
	thread->last_frame = pmk_frame_at(thread, thread->bottom, PMK_REGION_MAX_DEPTH);
	thread->now = pmk_mark_of(pmk_frame_at(thread, thread->bottom, frame_count - 1));
	thread->values_now = thread->now->values;
	return true;
}

struct pmk_region_thread *pmk_region_thread_new(const char *events, const char **problem)
{
	struct pmk_region_thread *thread = calloc(1, sizeof(*thread));

	*problem = NULL;
	if (!thread)
		return NULL;
	if (pmk_open(&thread->counters, events, NULL) != 0)
		*problem = pmk_arena_copy(&thread->arena, pmk_error());
	thread->registers = thread->counters ? thread->counters->registers : &pmk_no_registers;
	thread->event_count = pmk_event_count(thread->counters);
	thread->last_tally = &thread->first_tally;
	thread->tid = pmk_own_tid();
	pmk_literal_slot(thread, NULL)->address = &matches_no_name;
	if (allocate_frames(thread))
		return thread;
	pmk_region_thread_free(thread);
	*problem = NULL;
	return NULL;
}

void pmk_region_thread_free(struct pmk_region_thread *thread)
{
	pmk_close(thread->counters);
	pmk_names_free(&thread->names);
	pmk_arena_free(&thread->arena);
	free(thread);
}

static uint64_t least(struct pmk_tally *tally, size_t event)
{
	const struct pmk_spread *spread = &pmk_spreads_of(&tally->sums)[event];

	return spread->min <= spread->max ? spread->min : 0;
}

void pmk_region_calibrate(struct pmk_region_thread *thread)
{
	/* Apart in memory, so that each has a slot of its own in the cache of literals. */
	static const char names[2][8] = { "outer", "inner" };
	struct pmk_tally *outer = pmk_tally_new(thread, names[0]);
	struct pmk_tally *inner = pmk_tally_new(thread, names[1]);

	if (!outer || !inner)
		return;
	*pmk_literal_slot(thread, names[0]) = (struct pmk_literal){ names[0], outer };
	*pmk_literal_slot(thread, names[1]) = (struct pmk_literal){ names[1], inner };
	for (int round = 0; round < CALIBRATION_ROUNDS; round++) {
		pmk_region_begin_literal(names[0]);
		pmk_region_begin_literal(names[1]);
		pmk_region_end(names[1]);
		pmk_region_end(names[0]);
	}
	for (size_t i = 0; i < thread->event_count; i++) {
		thread->own_cost[i] = least(inner, i);
		thread->outer_cost[i] = pmk_excess(least(outer, i), least(inner, i));
	}
}
