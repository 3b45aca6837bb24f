/* SPDX-License-Identifier: MIT */
/* Reading by system calls. Nothing here allocates or locks. */
#include "count/counters.h"

#include "base/error.h"
#include "base/util.h"
#include "count/cgroups.h"
#include "count/hotplug.h"
#include "count/poller.h"
#include "count/registers.h"

#include <string.h>

enum {
	MOST_WAITS = 20000
};

/* What read(2) gives for a leader with PERF_FORMAT_GROUP and PMK_READ_TIMES. */
struct group_buffer {
	uint64_t size;
	uint64_t enabled_ns;
	uint64_t running_ns;
	uint64_t values[PMK_MAX_EVENTS];
};

static int __attribute__((cold)) fail_to_read(int error)
{
	return pmk_fail(error, "cannot read the counters: %s", strerror(-error));
}

static inline int read_together(const struct pmk_group *group, struct group_buffer *buffer)
{
	return pmk_perf_read(group->counters[0].fd, buffer,
			     offsetof(struct group_buffer, values) +
				     group->size * sizeof(uint64_t));
}

/* When a CPU goes offline, Linux may make each member of its groups a group of its own. */
static int read_dissolved(const struct pmk_group *group, struct group_buffer *buffer)
{
	int error = 0;

	for (size_t i = group->size; i-- && !error;) {
		error = read_together(
			&(struct pmk_group){ .counters = &group->counters[i], .size = 1 }, buffer);
		buffer->values[i] = buffer->values[0];
	}
	return error;
}

static int read_once(const pmk_counters *counters, const struct pmk_group *group,
		     struct pmk_reading *readings)
{
	struct group_buffer buffer;
	int error = 0;

	if (!counters->reads_groups) {
		for (size_t i = 0; i < group->size && !error; i++)
			error = pmk_perf_read(group->counters[i].fd, &readings[i],
					      sizeof(*readings));
		return error;
	}
	/* A child that is exiting has lost a part of the group for a moment. */
	for (int waits = 0;
	     (error = read_together(group, &buffer)) == -ECHILD && waits < MOST_WAITS; waits++)
		nanosleep(&(struct timespec){ .tv_nsec = PMK_NS_PER_MS / 10 }, NULL);
	if (error == -EIO && group->counters[0].slot.cpu >= 0)
		error = read_dissolved(group, &buffer);
	for (size_t i = 0; i < group->size && !error; i++)
		readings[i] = (struct pmk_reading){ buffer.values[i], buffer.enabled_ns,
						    buffer.running_ns };
	return error;
}

/* Linux reads a running pair's upper half and then its lower: a carry between them loses 2^32. */
static int mend_torn_pairs(const pmk_counters *counters, const struct pmk_group *group,
			   struct pmk_reading *readings)
{
	struct pmk_reading again[group->size];
	int error = read_once(counters, group, again);

	for (size_t i = 0; i < group->size && !error; i++)
		if (again[i].value > readings[i].value)
			readings[i] = again[i];
	return error;
}

int pmk_read_group(pmk_counters *counters, struct pmk_group *group, struct pmk_reading *readings)
{
	uint64_t began_ns = group->is_polled ? pmk_now_ns() : 0;
	int error = read_once(counters, group, readings);

	if (!error && group->is_chained)
		error = mend_torn_pairs(counters, group, readings);
	if (error)
		return fail_to_read(error);
	if (group->is_polled)
		pmk_poller_note_read(counters, group, began_ns, readings[0].running_ns);
	return 0;
}

int pmk_read_counters(pmk_counters *counters, struct pmk_reading *readings)
{
	int error = 0;

	for (size_t i = counters->group_count; i-- && !error;) {
		struct pmk_group *group = &counters->groups[i];

		error = pmk_read_group(counters, group,
				       &readings[group->counters - counters->counters]);
	}
	return error ? error : pmk_read_clocks(counters, &readings[counters->counter_count]);
}

enum pmk_progress pmk_progress_owed(const pmk_counters *counters, const struct pmk_event *event,
				    bool is_whole)
{
	if (counters->target == PMK_TARGET_CPUS || !(event->levels & PMK_USER))
		return PMK_PROGRESS_NOT_OWED;
	if (event->levels & PMK_KERNEL)
		return PMK_PROGRESS_EVERYWHERE;
	if (is_whole && (counters->own_tid || counters->flags & PMK_START_ON_EXEC) &&
	    !pmk_unseen_reason(counters, event - counters->events))
		return PMK_PROGRESS_SOMEWHERE;
	return PMK_PROGRESS_NOT_OWED;
}

static bool __attribute__((cold))
is_believable(const pmk_counters *counters, const struct pmk_event *event, uint64_t value,
	      uint64_t running_ns)
{
	return !(event->is_cycles || event->is_instructions) ||
	       pmk_is_plausible(value, running_ns, pmk_progress_owed(counters, event, true));
}

static inline bool is_exact(const pmk_counters *counters, size_t event, struct pmk_reading total)
{
	return total.running_ns >= total.enabled_ns &&
	       (pmk_is_plausible(total.value, total.running_ns, true) ||
		is_believable(counters, &counters->events[event], total.value, total.running_ns));
}

static void add_change(const struct pmk_counter *counter, struct pmk_reading change,
		       struct pmk_reading *totals)
{
	struct pmk_reading *total = &totals[counter->slot.event];

	total->value += change.value;
	total->running_ns += change.running_ns;
	if (counter->keeps_time)
		total->enabled_ns += change.enabled_ns;
}

/* Returns 1 if the totals are not exact, whatever their times say. */
static int add_group(pmk_counters *counters, struct pmk_group *group, struct pmk_reading *totals)
{
	size_t size = group->size;
	struct pmk_reading readings[size];
	int outcome;

	if (pmk_is_nested_place(counters, group->counters[0].slot.place))
		return 0;
	memset(readings, 0, sizeof(readings));
	outcome = pmk_read_group(counters, group, readings);
	if (outcome)
		return outcome;
	for (size_t i = 0; i < size; i++)
		readings[i] = pmk_since_zero(&group->counters[i], readings[i]);
	if (counters->clock_count)
		outcome = pmk_mend_group_times(counters, group, readings);
	for (size_t i = 0; i < size; i++)
		add_change(&group->counters[i], readings[i], totals);
	return outcome;
}

static int __attribute__((noinline))
read_all_groups(pmk_counters *counters, uint64_t *values, struct pmk_times *times)
{
	struct pmk_reading totals[counters->event_count];
	bool inexact = counters->never_exact;

	if (counters->lost_cpus) {
		pmk_check_hotplug(counters);
		inexact |= pmk_hotplug_verdict(counters, 0, counters->place_count).status;
		inexact |= pmk_check_cgroups(counters);
	}
	memset(totals, 0, sizeof(totals));
	for (size_t i = counters->group_count; i--;) {
		int outcome = add_group(counters, &counters->groups[i], totals);

		if (outcome < 0)
			return outcome;
		inexact |= outcome;
	}
	for (size_t i = 0; i < counters->event_count; i++) {
		values[i] = totals[i].value;
		inexact |= !is_exact(counters, i, totals[i]);
		if (times)
			times[i] = (struct pmk_times){ totals[i].enabled_ns, totals[i].running_ns };
	}
	return inexact || atomic_load(&counters->late_polls) != counters->zero_late_polls;
}

/* The usual handle, one plain group of all its events, needs no adding up. */
static int read_only_group(pmk_counters *counters, uint64_t *values, struct pmk_times *times)
{
	const struct pmk_group *group = counters->groups;
	struct group_buffer buffer;
	int error = read_together(group, &buffer);
	bool inexact = counters->never_exact;

	if (error)
		return fail_to_read(error);
	buffer.enabled_ns -= group->counters[0].zero.enabled_ns;
	buffer.running_ns -= group->counters[0].zero.running_ns;
	for (size_t i = 0; i < group->size; i++) {
		size_t event = group->counters[i].slot.event;
		struct pmk_reading total = { buffer.values[i] - group->counters[i].zero.value,
					     buffer.enabled_ns, buffer.running_ns };

		values[event] = total.value;
		inexact |= !is_exact(counters, event, total);
		if (times)
			times[event] = (struct pmk_times){ total.enabled_ns, total.running_ns };
	}
	return inexact;
}

int pmk_read_by_system_calls(pmk_counters *counters, uint64_t *values, struct pmk_times *times)
{
	if (!counters || !values)
		return pmk_fail(EINVAL, "pmk_read() needs a handle and room for the values");
	if (counters->group_count == 1 && counters->counter_count == counters->event_count &&
	    !counters->inherits && !counters->groups->is_chained && !counters->groups->is_polled &&
	    !counters->lost_cpus)
		return read_only_group(counters, values, times);
	return read_all_groups(counters, values, times);
}

struct pmk_registers pmk_no_registers;

#ifndef __aarch64__
int pmk_read(pmk_counters *counters, uint64_t *values)
{
	return pmk_read_by_system_calls(counters, values, NULL);
}
#endif

bool pmk_reads_registers(pmk_counters *counters)
{
	uint64_t values[PMK_MAX_EVENTS];
	struct pmk_thread_clock unused;

	return counters && pmk_registers_update_and_read(counters, values, &unused) >= 0;
}
