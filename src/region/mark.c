/* SPDX-License-Identifier: MIT */
/*
 * The begin and end of a region.
 *
 * Both have a short path for the usual call: registers can be read, the thread was not scheduled
 * out, and the end matches. A begin reads the counters last and an end reads them first, so that
 * little of the bookkeeping is counted.
 */
#include "region/registry.h"

#include "base/error.h"
#include "count/ticks.h"

#include <string.h>

#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define OUT_OF_LINE __attribute__((noinline))

/* Snapshots read the sums at any time, so each word is stored whole. */
#define STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELAXED)

static void stamp(const struct pmk_region_thread *thread, struct pmk_mark *mark)
{
	mark->ticks = pmk_ticks();
	mark->clock = thread->registers->clock;
}

static int mark_by_system_calls(const struct pmk_region_thread *thread, struct pmk_mark *mark)
{
	int outcome = thread->counters ? pmk_read_with_times(thread->counters, mark->readings) : 0;

	mark->ticks = pmk_ticks();
	mark->clock.gap_ns = PMK_CLOCK_UNUSED;
	for (size_t i = 0; i < thread->event_count; i++)
		mark->values[i] = mark->readings[i].value;
	return outcome < 0 ? pmk_registry_warn(outcome) : 0;
}

static int mark_after_miss(const struct pmk_region_thread *thread, struct pmk_mark *mark)
{
	if (!thread->registers->owner ||
	    pmk_registers_update_and_read(thread->counters, mark->values) < 0)
		return mark_by_system_calls(thread, mark);
	stamp(thread, mark);
	return 0;
}

static void discard_call(struct pmk_region_thread *thread, struct pmk_frame *frame)
{
	frame->tally->open_calls--;
	frame->tally = &thread->discard;
	frame->key = thread->bottom->key;
}

static OUT_OF_LINE int begin_after_miss(struct pmk_region_thread *thread)
{
	int error = mark_after_miss(thread, pmk_mark_of(thread->top));

	if (error)
		discard_call(thread, thread->top);
	return error;
}

static OUT_OF_LINE int begin_too_deep(struct pmk_region_thread *thread)
{
	if (!thread->calls_too_deep++)
		thread->top = pmk_frame_at(thread, thread->last_frame, 1);
	return pmk_registry_warn(pmk_fail(ENOSPC,
					  "regions nest deeper than the limit of %d; the inner "
					  "ones are left out",
					  PMK_REGION_MAX_DEPTH));
}

static inline __attribute__((always_inline)) int begin(struct pmk_region_thread *thread,
						       struct pmk_tally *tally, const char *key)
{
	struct pmk_frame *frame = pmk_frame_at(thread, thread->top, 1);

	if (unlikely(frame > thread->last_frame))
		return begin_too_deep(thread);
	thread->top = frame;
	*frame = (struct pmk_frame){ key, tally, thread->calls };
	tally->open_calls++;
	if (unlikely(pmk_registers_try(thread->registers, pmk_mark_of(frame)->values) < 0))
		return begin_after_miss(thread);
	stamp(thread, pmk_mark_of(frame));
	return 0;
}

static OUT_OF_LINE int begin_by_name(const char *name, bool is_literal)
{
	struct pmk_region_thread *thread = pmk_own_regions ? pmk_own_regions : pmk_registry_join();
	struct pmk_tally *tally;
	int error = 0;

	if (!thread)
		return -ENOMEM;
	name = name ? name : "";
	tally = pmk_names_find(&thread->names, name);
	if (!tally)
		error = pmk_registry_add_tally(thread, name, &tally);
	if (error || !tally) {
		begin(thread, &thread->discard,
		      thread->bottom->key); /* so that its end still matches */
		return error;
	}
	if (is_literal)
		*pmk_literal_slot(thread, name) = (struct pmk_literal){ name, tally };
	return begin(thread, tally, is_literal ? name : tally->name);
}

int pmk_region_begin(const char *name)
{
	return begin_by_name(name, false);
}

int pmk_region_begin_literal(const char *name)
{
	struct pmk_region_thread *thread = pmk_own_regions;
	const struct pmk_literal *literal;

	if (unlikely(!thread))
		return begin_by_name(name, true);
	literal = pmk_literal_slot(thread, name);
	if (unlikely(literal->address != name || !name))
		return begin_by_name(name, true);
	return begin(thread, literal->tally, name);
}

static inline void begin_writing(struct pmk_tally *tally)
{
	STORE(tally->sequence, tally->sequence + 1);
	__atomic_thread_fence(__ATOMIC_RELEASE);
}

static inline void end_writing(struct pmk_tally *tally)
{
	__atomic_store_n(&tally->sequence, tally->sequence + 1, __ATOMIC_RELEASE);
}

static inline void add_to_spread(struct pmk_spread *spread, uint64_t amount)
{
	uint64_t total = spread->total, min = spread->min, max = spread->max;

	STORE(spread->total, total + amount);
	if (unlikely(amount < min))
		STORE(spread->min, amount);
	if (unlikely(amount > max))
		STORE(spread->max, amount);
}

static inline void pop(struct pmk_region_thread *thread, struct pmk_frame *frame)
{
	frame->tally->open_calls--;
	thread->top = pmk_frame_at(thread, frame, -1);
	thread->calls++;
}

/* The thread's running time at a mark, and how much of it an event had missed. */
static struct pmk_thread_clock times_at(const struct pmk_mark *mark, size_t event)
{
	const struct pmk_reading *reading = &mark->readings[event];

	if (mark->clock.gap_ns == PMK_CLOCK_UNUSED)
		return (struct pmk_thread_clock){
			reading->enabled_ns, pmk_excess(reading->enabled_ns, reading->running_ns)
		};
	return (struct pmk_thread_clock){ mark->clock.offset_ns + pmk_ticks_to_ns(mark->ticks),
					  mark->clock.gap_ns };
}

static void add_events(const struct pmk_region_thread *thread, struct pmk_sums *sums,
		       const struct pmk_mark *from, bool is_recursive)
{
	struct pmk_extras *extras = pmk_extras_of(sums, thread->event_count);
	uint64_t elapsed_ns = pmk_ticks_to_ns(thread->now->ticks - from->ticks);
	uint64_t on_cpu_ns = 0;

	for (size_t i = 0; i < thread->event_count; i++) {
		struct pmk_thread_clock before = times_at(from, i),
					after = times_at(thread->now, i);
		uint64_t amount = pmk_excess(thread->now->values[i], from->values[i]);
		uint64_t gap_ns = pmk_excess(after.gap_ns, before.gap_ns);

		on_cpu_ns = PMK_MAX(on_cpu_ns, pmk_excess(after.offset_ns, before.offset_ns));
		if (gap_ns)
			STORE(sums->events[i].total, sums->events[i].total + amount);
		else
			add_to_spread(&sums->events[i], amount);
		if (is_recursive)
			STORE(extras[i].recursive, extras[i].recursive + amount);
		else
			STORE(extras[i].gap_ns, extras[i].gap_ns + gap_ns);
	}
	/* It may wrap below zero, as the two clocks are read apart; the sum comes out right. */
	if (!is_recursive)
		STORE(sums->off_cpu_ns, sums->off_cpu_ns + elapsed_ns - on_cpu_ns);
}

/* Records the top call, whatever has happened during it. */
static void record(struct pmk_region_thread *thread, const struct pmk_frame *frame)
{
	struct pmk_tally *tally = frame->tally;
	struct pmk_sums *sums = tally->sums;
	uint64_t ticks = thread->now->ticks - pmk_mark_of(frame)->ticks;
	bool is_recursive = tally->open_calls > 1;

	begin_writing(tally);
	if (__atomic_load_n(&tally->wants_reset, __ATOMIC_RELAXED)) {
		STORE(tally->wants_reset, 0);
		pmk_sums_clear(sums, thread->event_count);
	}
	STORE(sums->calls, sums->calls + 1);
	add_to_spread(&sums->ticks, ticks);
	add_events(thread, sums, pmk_mark_of(frame), is_recursive);
	if (is_recursive) {
		STORE(sums->recursive_calls, sums->recursive_calls + 1);
		STORE(sums->recursive_ticks, sums->recursive_ticks + ticks);
	} else {
		STORE(sums->inner_calls, sums->inner_calls + thread->calls - frame->calls_before);
	}
	end_writing(tally);
}

static bool is_named(const struct pmk_frame *frame, const char *name)
{
	return frame->key == name || (frame->tally->name && strcmp(frame->tally->name, name) == 0);
}

/* Drops the calls inside the one that `name` ends. Returns false if no open call has that name. */
static bool unwind_to(struct pmk_region_thread *thread, const char *name)
{
	struct pmk_frame *frame = thread->top;

	while (frame != thread->bottom && !is_named(frame, name))
		frame = pmk_frame_at(thread, frame, -1);
	if (frame == thread->bottom) {
		pmk_set_error("the end of region '%.255s' matches no begin", name);
		return false;
	}
	pmk_set_error("region '%s' ended while '%s' was open inside it; that call is left out",
		      name, thread->top->tally->name);
	while (thread->top != frame)
		pop(thread, thread->top);
	return true;
}

static int end_with_none_open(const char *name)
{
	if (pmk_registry_ends_inherited_call())
		return 0;
	/* The report is set up on joining, and this may be all that the process has to report. */
	if (!pmk_own_regions)
		pmk_registry_join();
	return pmk_registry_warn(
		pmk_fail(EINVAL, "the end of region '%.255s' matches no begin", name ? name : ""));
}

/* `name` is NULL for the innermost. `is_marked` says that the values of `now` are already read. */
static OUT_OF_LINE int end_in_general(struct pmk_region_thread *thread, const char *name,
				      bool is_marked)
{
	int error = 0, mismatch = 0;

	if (!thread || thread->top == thread->bottom)
		return end_with_none_open(name);
	if (is_marked)
		stamp(thread, thread->now);
	else
		error = mark_after_miss(thread, thread->now);
	if (thread->calls_too_deep) {
		thread->top = --thread->calls_too_deep ? thread->top : thread->last_frame;
		return 0;
	}
	if (name && thread->top->tally->name && !is_named(thread->top, name)) {
		bool has_begin = unwind_to(thread, name);

		mismatch = pmk_registry_warn(-EINVAL);
		if (!has_begin)
			return mismatch;
	}
	/* The clock has one gap for all events: if that has changed, ask for each event's own. */
	if (!error && thread->now->clock.gap_ns != PMK_CLOCK_UNUSED &&
	    thread->now->clock.gap_ns != pmk_mark_of(thread->top)->clock.gap_ns &&
	    thread->now->clock.gap_ns)
		error = mark_by_system_calls(thread, thread->now);
	if (!error && thread->top->tally->name)
		record(thread, thread->top);
	pop(thread, thread->top);
	return error ? error : mismatch;
}

/* What record() does, for a call that was on the CPU throughout and is not recursive. */
static inline void record_plain(struct pmk_region_thread *thread, const struct pmk_frame *frame,
				const uint64_t *values)
{
	const struct pmk_mark *from = pmk_mark_of(frame);
	struct pmk_tally *tally = frame->tally;
	struct pmk_sums *sums = tally->sums;
	uint64_t ticks = pmk_ticks() - from->ticks;
	uint64_t calls = sums->calls + 1;
	uint64_t inner_calls = sums->inner_calls + thread->calls - frame->calls_before;
	uint64_t sequence = tally->sequence;
	size_t event = 0, event_count = thread->event_count;

	STORE(tally->sequence, sequence + 1);
	__atomic_thread_fence(__ATOMIC_RELEASE);
	STORE(sums->calls, calls);
	STORE(sums->inner_calls, inner_calls);
	add_to_spread(&sums->ticks, ticks);
	do
		add_to_spread(&sums->events[event], values[event] - from->values[event]);
	while (++event < event_count);
	__atomic_store_n(&tally->sequence, sequence + 2, __ATOMIC_RELEASE);
}

static inline __attribute__((always_inline)) int end(const char *name, bool is_innermost)
{
	struct pmk_region_thread *thread = pmk_own_regions;
	const struct pmk_thread_clock *then, *now;
	struct pmk_frame *frame;
	uint64_t *values;

	if (unlikely(!thread))
		return end_in_general(thread, name, false);
	values = thread->now->values;
	if (unlikely(pmk_registers_try(thread->registers, values) < 0))
		return end_in_general(thread, name, false);
	frame = thread->top;
	then = &pmk_mark_of(frame)->clock;
	now = &thread->registers->clock;
	if (unlikely(is_innermost ? !frame->tally->name : frame->key != name) ||
	    unlikely(then->offset_ns != now->offset_ns) || unlikely(then->gap_ns != now->gap_ns) ||
	    unlikely(frame->tally->open_calls != 1) ||
	    unlikely(__atomic_load_n(&frame->tally->wants_reset, __ATOMIC_RELAXED)))
		return end_in_general(thread, name, true);
	record_plain(thread, frame, values);
	pop(thread, frame);
	return 0;
}

int pmk_region_end(const char *name)
{
	return end(name ? name : "", false);
}

int pmk_region_end_innermost(void)
{
	return end(NULL, true);
}
