/* SPDX-License-Identifier: MIT */
/* Opens the slots of a plan, and turns the kernel's refusals into reasons. */
#include "count/counters.h"

#include "base/error.h"
#include "cause/cause.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static struct pmk_encoding *encoding_of(pmk_counters *counters, const struct pmk_slot *slot)
{
	return &counters->events[slot->event].encodings[slot->encoding];
}

static void set_levels(struct perf_event_attr *attr, unsigned int levels)
{
	attr->exclude_user = !(levels & PMK_USER);
	attr->exclude_kernel = !(levels & PMK_KERNEL);
	attr->exclude_hv = !(levels & PMK_HYPERVISOR);
}

static struct perf_event_attr describe(pmk_counters *counters, const struct pmk_slot *slot,
				       bool leads)
{
	const struct pmk_encoding *encoding = encoding_of(counters, slot);
	bool is_task = slot->tid >= 0;
	bool follows_children = counters->flags & PMK_FOLLOW_CHILDREN;
	struct perf_event_attr attr = {
		.type = encoding->type,
		.config = encoding->config[0],
		.config1 = encoding->config[1],
		.config2 = encoding->config[2],
		.read_format = PMK_READ_TIMES | (counters->reads_groups ? PERF_FORMAT_GROUP : 0),
		.disabled = leads,
		.enable_on_exec = leads && is_task && counters->flags & PMK_START_ON_EXEC,
		.inherit = is_task && !counters->reads_groups,
	};
	struct pmk_format readable;

	attr.inherit_thread = attr.inherit && !follows_children;
	set_levels(&attr, counters->events[slot->event].levels);
	if (counters->plan.reads_registers && pmk_pmu_format(encoding->pmu, "rdpmc", &readable))
		attr.config1 |= readable.mask;
	return attr;
}

/* Sets `absent` in place of a verdict where the policy leaves nothing of the event. */
static void settle_for_user_mode(pmk_counters *counters, const struct pmk_slot *slot)
{
	struct pmk_event *event = &counters->events[slot->event];
	struct pmk_policy policy = pmk_policy_read("");
	struct pmk_cause cause = pmk_cause_of_refusal(-EACCES, PMK_REACH_KERNEL, &policy);

	event->levels = PMK_USER;
	if (event->filtering == PMK_FILTER_KERNEL_ONLY)
		encoding_of(counters, slot)->absent =
			pmk_cause_verdict(&counters->arena, PMK_NOT_COUNTED, cause);
	else if (event->filtering == PMK_FILTER_APPLIES)
		pmk_verdict_worsen(&event->verdict,
				   (struct pmk_verdict){ PMK_PARTIAL, cause.id,
							 pmk_arena_printf(&counters->arena,
									  "user mode only: %s",
									  cause.reason) });
}

/* Tries again, with less, where an old kernel, a strict policy or an odd PMU asks for that. */
static int open_persistently(pmk_counters *counters, const struct pmk_slot *slot,
			     struct perf_event_attr *attr, int leader)
{
	struct pmk_event *event = &counters->events[slot->event];
	bool was_lowered = false;
	int fd;

	for (;;) {
		fd = pmk_perf_open(attr, slot->tid, slot->cpu, leader);
		if (fd == -EACCES && !attr->exclude_kernel && !event->levels_chosen &&
		    slot->tid >= 0) {
			set_levels(attr, PMK_USER);
			was_lowered = true;
		} else if (fd == -EOPNOTSUPP && !attr->exclude_guest) {
			attr->exclude_guest = 1; /* Apple's PMU cannot count guests */
		} else {
			break;
		}
	}
	if (fd >= 0 && was_lowered)
		settle_for_user_mode(counters, slot);
	return fd;
}

static bool is_open_elsewhere(const pmk_counters *counters, const struct pmk_slot *slot)
{
	for (size_t i = 0; i < counters->counter_count; i++)
		if (counters->counters[i].slot.event == slot->event &&
		    counters->counters[i].slot.encoding == slot->encoding)
			return true;
	return false;
}

static bool is_allowed_on_self(struct perf_event_attr *attr)
{
	int fd = pmk_perf_open(attr, 0, -1, -1);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

static int fail_for_descriptors(const pmk_counters *counters, int error)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	return pmk_fail(error,
			"out of file descriptors: these events need %zu, and the limit for the "
			"whole process is %llu (ulimit -n)",
			counters->plan.slot_count, (unsigned long long)limit.rlim_cur);
}

/* Returns 0 if the handle can go on without this slot. */
static int handle_refusal(pmk_counters *counters, const struct pmk_slot *slot,
			  struct perf_event_attr *attr, int error)
{
	enum pmk_reach reach = slot->tid < 0	      ? PMK_REACH_CPU
			       : attr->exclude_kernel ? PMK_REACH_USER
						      : PMK_REACH_KERNEL;
	struct pmk_policy policy;
	struct pmk_cause cause;

	if (error == -EMFILE || error == -ENFILE)
		return fail_for_descriptors(counters, error);
	if (error == -ENOMEM)
		return pmk_out_of_memory();
	/* A thread that has just ended, or a CPU that has just gone offline, has nothing to count.
	 */
	if (error == -ESRCH || (error == -ENODEV && pmk_machine_is_stale(&counters->host->machine)))
		return 0;
	if (pmk_is_forbidden(error) && slot->tid > 0 && is_allowed_on_self(attr))
		return pmk_fail(error,
				"no permission to count thread %d, which is another user's or "
				"is protected from tracing",
				(int)slot->tid);
	policy = pmk_policy_read("");
	cause = pmk_cause_of_refusal(error, reach, &policy);
	if (is_open_elsewhere(counters, slot))
		return pmk_fail(error, "cannot count '%s' on all of the target: %s",
				counters->events[slot->event].name, cause.reason);
	encoding_of(counters, slot)->absent = pmk_cause_verdict(
		&counters->arena,
		pmk_is_forbidden(error) || error == -EBUSY ? PMK_NOT_COUNTED : PMK_UNSUPPORTED,
		cause);
	return 0;
}

static void keep(pmk_counters *counters, const struct pmk_slot *slot, int fd, bool leads)
{
	struct pmk_counter *counter = &counters->counters[counters->counter_count++];
	struct pmk_group *group;

	*counter = (struct pmk_counter){ .slot = *slot, .fd = fd };
	if (leads)
		counters->groups[counters->group_count++] =
			(struct pmk_group){ .counters = counter };
	group = &counters->groups[counters->group_count - 1];
	group->size++;
	if (counters->events[slot->event].source == PMK_SOURCE_CORES) {
		group->is_chained |=
			counters->plan.treatments[slot->event][slot->encoding].is_chained;
		group->is_polled |=
			counters->plan.treatments[slot->event][slot->encoding].is_polled;
	}
}

static void choose_time_keepers(pmk_counters *counters)
{
	size_t last_place[PMK_MAX_EVENTS];
	bool seen[PMK_MAX_EVENTS] = { false };

	for (size_t i = counters->counter_count; i--;) {
		struct pmk_counter *counter = &counters->counters[i];
		size_t event = counter->slot.event;

		counter->keeps_time = counter->slot.place == PMK_NO_PLACE || !seen[event] ||
				      last_place[event] != counter->slot.place;
		seen[event] = true;
		last_place[event] = counter->slot.place;
	}
}

int pmk_open_slots(pmk_counters *counters, bool may_retry)
{
	const struct pmk_plan *plan = &counters->plan;
	int leader = -1;

	counters->counters =
		pmk_arena_alloc(&counters->arena, plan->slot_count, sizeof(struct pmk_counter));
	counters->groups =
		pmk_arena_alloc(&counters->arena, plan->slot_count, sizeof(struct pmk_group));
	if (!counters->counters || !counters->groups)
		return pmk_out_of_memory();
	for (size_t i = 0; i < plan->slot_count; i++) {
		const struct pmk_slot *slot = &plan->slots[i];
		struct perf_event_attr attr;
		int fd, error;

		leader = slot->leads ? -1 : leader;
		if (!pmk_encoding_counts(encoding_of(counters, slot)))
			continue;
		attr = describe(counters, slot, leader < 0);
		fd = open_persistently(counters, slot, &attr, leader);
		/* A thread that clones itself may swap contexts with its child, leader and all. */
		if (fd == -EINVAL && leader >= 0 && attr.inherit && may_retry)
			return -EAGAIN;
		error = fd < 0 ? handle_refusal(counters, slot, &attr, fd) : 0;
		if (error)
			return error;
		if (fd >= 0 && !pmk_encoding_counts(encoding_of(counters, slot))) {
			close(fd);
		} else if (fd >= 0) {
			keep(counters, slot, fd, leader < 0);
			leader = leader < 0 ? fd : leader;
		}
	}
	choose_time_keepers(counters);
	return 0;
}

void pmk_close_slots(pmk_counters *counters)
{
	while (counters->counter_count)
		close(counters->counters[--counters->counter_count].fd);
	counters->group_count = 0;
}
