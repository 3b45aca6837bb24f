/* SPDX-License-Identifier: MIT */
/* Adding a call that was scheduled out, multiplexed, recursive or read by system calls. */
#include "region/tally.h"

#include "count/ticks.h"

struct moment {
	uint64_t on_cpu_ns; /* the thread's running time */
	uint64_t gap_ns;    /* how much of it an event had missed */
};

static struct moment moment_of(const struct pmk_mark *mark, size_t event)
{
	const struct pmk_times *read = &mark->times[event];

	if (mark->clock.gap_ns == PMK_CLOCK_UNUSED)
		return (struct moment){ read->enabled_ns,
					pmk_excess(read->enabled_ns, read->running_ns) };
	return (struct moment){ mark->clock.offset_ns + pmk_ticks_to_ns(mark->ticks),
				mark->clock.gap_ns };
}

/* Events that are read one by one differ a little in their times; this is the longest. */
static uint64_t time_on_cpu(const struct pmk_region_thread *thread, const struct pmk_mark *from)
{
	uint64_t longest = 0;

	for (size_t i = 0; i < thread->event_count; i++) {
		struct moment before = moment_of(from, i), after = moment_of(thread->now, i);

		longest = PMK_MAX(longest, pmk_excess(after.on_cpu_ns, before.on_cpu_ns));
	}
	return longest;
}

/* An event's running time comes from its own clock alone, so that none stays none. */
static uint64_t time_missed(struct moment before, struct moment after, uint64_t on_cpu_ns)
{
	uint64_t gap_ns = pmk_excess(after.gap_ns, before.gap_ns);
	uint64_t running_ns = pmk_excess(pmk_excess(after.on_cpu_ns, before.on_cpu_ns), gap_ns);

	return gap_ns ? on_cpu_ns - running_ns : 0;
}

static void add_events(const struct pmk_region_thread *thread, struct pmk_sums *sums,
		       const struct pmk_mark *from, bool is_recursive)
{
	struct pmk_spread *spreads = pmk_spreads_of(sums);
	struct pmk_extras *extras = pmk_extras_of(sums, thread->event_count);
	uint64_t on_cpu_ns = time_on_cpu(thread, from);

	for (size_t i = 0; i < thread->event_count; i++) {
		uint64_t amount = pmk_excess(thread->now->values[i], from->values[i]);
		uint64_t gap_ns =
			time_missed(moment_of(from, i), moment_of(thread->now, i), on_cpu_ns);

		if (gap_ns)
			PMK_STORE(spreads[i].total, spreads[i].total + amount);
		else
			pmk_spread_add(&spreads[i], amount);
		if (is_recursive)
			PMK_STORE(extras[i].recursive, extras[i].recursive + amount);
		else
			PMK_STORE(extras[i].gap_ns, extras[i].gap_ns + gap_ns);
	}
	if (is_recursive)
		return;
	PMK_STORE(sums->timed_ticks, sums->timed_ticks + thread->now->ticks - from->ticks);
	PMK_STORE(sums->timed_on_cpu_ns, sums->timed_on_cpu_ns + on_cpu_ns);
}

void pmk_tally_call(struct pmk_region_thread *thread, const struct pmk_frame *frame)
{
	struct pmk_tally *tally = frame->tally;
	struct pmk_sums *sums = &tally->sums;
	uint64_t ticks = thread->now->ticks - pmk_mark_of(frame)->ticks;
	bool is_recursive = tally->outermost != frame;
	uint64_t sequence = pmk_tally_begin_writing(tally);

	if (PMK_LOAD(tally->wants_reset)) {
		PMK_STORE(tally->wants_reset, 0);
		pmk_sums_clear(sums, thread->event_count, sequence);
	}
	pmk_spread_add(&sums->ticks, ticks);
	add_events(thread, sums, pmk_mark_of(frame), is_recursive);
	if (is_recursive) {
		PMK_STORE(sums->recursive_calls, sums->recursive_calls + 1);
		PMK_STORE(sums->recursive_ticks, sums->recursive_ticks + ticks);
	} else {
		PMK_STORE(sums->inner_calls,
			  sums->inner_calls + thread->calls - frame->calls_before);
	}
	pmk_tally_end_writing(tally, sequence);
}
