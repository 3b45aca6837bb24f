/* SPDX-License-Identifier: MIT */
/*
 * The begin and end of a region.
 *
 * Both have a short path for the usual call: registers can be read, the thread was not scheduled
 * out, and the end matches. A begin reads the counters last and an end reads them first, so that
 * little of the bookkeeping is counted.
 */
#include "base/error.h"
#include "count/ticks.h"
#include "region/registry.h"
#include "region/tally.h"

#include <string.h>

#define OUT_OF_LINE __attribute__((noinline))

static int mark_by_system_calls(const struct pmk_region_thread *thread, struct pmk_mark *mark)
{
	int outcome = thread->counters ? pmk_read_by_system_calls(thread->counters, mark->values,
								  mark->times)
				       : 0;

	mark->ticks = pmk_ticks();
	mark->clock.gap_ns = PMK_CLOCK_UNUSED;
	return outcome < 0 ? pmk_registry_warn(outcome) : 0;
}

static int mark_after_miss(const struct pmk_region_thread *thread, struct pmk_mark *mark)
{
	if (!thread->registers->owner ||
	    pmk_registers_update_and_read(thread->counters, mark->values, &mark->clock) < 0)
		return mark_by_system_calls(thread, mark);
	mark->ticks = pmk_ticks();
	return 0;
}

/* The key of a frame whose end must take the general path. */
static const char *no_key(const struct pmk_region_thread *thread)
{
	return thread->bottom->key;
}

static void close_call(const struct pmk_frame *frame)
{
	if (frame->tally->outermost == frame)
		frame->tally->outermost = NULL;
}

static OUT_OF_LINE int begin_after_miss(struct pmk_region_thread *thread)
{
	struct pmk_frame *frame = thread->top;
	int error = mark_after_miss(thread, pmk_mark_of(frame));

	if (error) {
		close_call(frame);
		frame->tally = &thread->discard;
		frame->key = no_key(thread);
	}
	return error;
}

static OUT_OF_LINE int begin_too_deep(struct pmk_region_thread *thread)
{
	if (!thread->calls_too_deep++)
		thread->top = pmk_frame_at(thread, thread->last_frame, 1);
	return pmk_registry_warn(pmk_fail(
		ENOSPC, "regions nest deeper than the limit of %d; the inner ones are left out",
		PMK_REGION_MAX_DEPTH));
}

static PMK_IN_LINE int begin(struct pmk_region_thread *thread, struct pmk_tally *tally,
			     const char *key)
{
	struct pmk_frame *frame = pmk_frame_at(thread, thread->top, 1);
	struct pmk_mark *mark = pmk_mark_of(frame);

	if (PMK_UNLIKELY(frame > thread->last_frame))
		return begin_too_deep(thread);
	thread->top = frame;
	*frame = (struct pmk_frame){ key, tally, thread->calls };
	if (PMK_UNLIKELY(tally->outermost))
		frame->key = no_key(thread);
	else
		tally->outermost = frame;
	if (PMK_UNLIKELY(pmk_registers_try(thread->registers, mark->values, &mark->clock) < 0))
		return begin_after_miss(thread);
	mark->ticks = pmk_ticks();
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
		begin(thread, &thread->discard, no_key(thread)); /* so that its end still matches */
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

	if (PMK_UNLIKELY(!thread))
		return begin_by_name(name, true);
	literal = pmk_literal_slot(thread, name);
	if (PMK_UNLIKELY(literal->address != name))
		return begin_by_name(name, true);
	return begin(thread, literal->tally, name);
}

static void pop(struct pmk_region_thread *thread)
{
	close_call(thread->top);
	thread->top = pmk_frame_at(thread, thread->top, -1);
	thread->calls++;
}

static bool is_named(const struct pmk_frame *frame, const char *name)
{
	return frame->key == name || (frame->tally->name && strcmp(frame->tally->name, name) == 0);
}

static int warn_of_no_begin(const char *name)
{
	return pmk_registry_warn(
		pmk_fail(EINVAL, "the end of region '%.255s' matches no begin", name ? name : ""));
}

/* Drops the calls inside the one that `name` ends. Returns false if no open call has that name. */
static bool unwind_to(struct pmk_region_thread *thread, const char *name)
{
	struct pmk_frame *frame = thread->top;

	while (frame != thread->bottom && !is_named(frame, name))
		frame = pmk_frame_at(thread, frame, -1);
	if (frame == thread->bottom)
		return false;
	pmk_registry_warn(pmk_fail(
		EINVAL, "region '%s' ended while '%s' was open inside it; that call is left out",
		name, thread->top->tally->name));
	while (thread->top != frame)
		pop(thread);
	return true;
}

static int end_with_none_open(const char *name)
{
	if (pmk_registry_ends_inherited_call())
		return 0;
	/* The report is set up on joining, and this may be all that the process has to report. */
	if (!pmk_own_regions)
		pmk_registry_join();
	return warn_of_no_begin(name);
}

static int record_top_call(struct pmk_region_thread *thread)
{
	const struct pmk_frame *frame = thread->top;
	struct pmk_mark *now = thread->now;
	bool has_clock = now->clock.gap_ns != PMK_CLOCK_UNUSED;
	int error = 0;

	if (has_clock && frame->key != no_key(thread) && pmk_call_is_plain(frame, now->clock)) {
		pmk_tally_plain_call(thread, frame, now->values, now->ticks);
		return 0;
	}
	/* The clock has one gap for all events: if that has changed, ask for each event's own. */
	if (has_clock && now->clock.gap_ns && now->clock.gap_ns != pmk_mark_of(frame)->clock.gap_ns)
		error = mark_by_system_calls(thread, now);
	if (!error && frame->tally->name)
		pmk_tally_call(thread, frame);
	return error;
}

/* `name` is NULL for the innermost. `error` is that of reading the mark `now`. */
static int end_in_general(struct pmk_region_thread *thread, const char *name, int error)
{
	bool is_mismatched;

	if (thread->top == thread->bottom)
		return end_with_none_open(name);
	if (thread->calls_too_deep) {
		thread->top = --thread->calls_too_deep ? thread->top : thread->last_frame;
		return 0;
	}
	is_mismatched = name && thread->top->tally->name && !is_named(thread->top, name);
	if (is_mismatched && !unwind_to(thread, name))
		return warn_of_no_begin(name);
	if (!error)
		error = record_top_call(thread);
	pop(thread);
	return error ? error : is_mismatched ? -EINVAL : 0;
}

static OUT_OF_LINE int end_after_miss(const char *name, bool is_innermost)
{
	struct pmk_region_thread *thread = pmk_own_regions;

	name = name || is_innermost ? name : "";
	if (!thread)
		return end_with_none_open(name);
	return end_in_general(thread, name, mark_after_miss(thread, thread->now));
}

static OUT_OF_LINE int end_after_read(const char *name, bool is_innermost,
				      struct pmk_thread_clock clock)
{
	struct pmk_region_thread *thread = pmk_own_regions;

	thread->now->ticks = pmk_ticks();
	thread->now->clock = clock;
	return end_in_general(thread, name || is_innermost ? name : "", 0);
}

static PMK_IN_LINE int end(const char *name, bool is_innermost)
{
	struct pmk_region_thread *thread = pmk_own_regions;
	struct pmk_thread_clock clock = { 0 };
	struct pmk_frame *frame;
	uint64_t *values;

	if (PMK_UNLIKELY(!thread))
		return end_after_miss(name, is_innermost);
	values = thread->values_now;
	if (PMK_UNLIKELY(pmk_registers_try(thread->registers, values, &clock) < 0))
		return end_after_miss(name, is_innermost);
	frame = thread->top;
	if (PMK_UNLIKELY(is_innermost ? frame->key == no_key(thread) : frame->key != name) ||
	    PMK_UNLIKELY(!pmk_call_is_plain(frame, clock)))
		return end_after_read(name, is_innermost, clock);
	frame->tally->outermost = NULL;
	thread->top = pmk_frame_at(thread, frame, -1);
	pmk_tally_plain_call(thread, frame, values, pmk_ticks());
	thread->calls++;
	return 0;
}

int pmk_region_end(const char *name)
{
	return end(name, false);
}

int pmk_region_end_innermost(void)
{
	return end(NULL, true);
}
