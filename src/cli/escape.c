/* SPDX-License-Identifier: MIT */
/* A command that escapes its counters. */
#include "cli/escape.h"

#include "base/util.h"
#include "result/build.h"

#include <poll.h>

/* Time is split into user and system by ticks, so this much of the kernel's may pass for user. */
#define TICK_NS (10 * PMK_NS_PER_MS)

static const struct pmk_verdict escaped = {
	PMK_NOT_COUNTED, "privileged-program",
	"the kernel does not let a user count a program that is set-user-ID, gains other "
	"privileges or cannot be read; run pmukit as the user that it becomes"
};

static const struct pmk_verdict escaped_later = {
	PMK_PARTIAL, "privileged-program",
	"the command ran for longer than it was counted: the kernel stops counting at a program "
	"that is set-user-ID, gains other privileges or cannot be read"
};

/* Any program that starts takes a page fault. */
int cli_witness_open(pid_t command)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_PAGE_FAULTS,
					.disabled = 1,
					.enable_on_exec = 1,
					.exclude_kernel = 1 };

	return pmk_perf_open(&attr, command, -1, -1);
}

static bool saw_no_fault(int witness)
{
	uint64_t faults;

	return pmk_perf_read(witness, &faults, sizeof(faults)) == 0 && !faults;
}

static bool ended_before_first_fault(int witness)
{
	struct pollfd end = { .fd = witness };
	struct perf_event_mmap_page *page;
	bool has_ended;

	if (!saw_no_fault(witness))
		return false;
	/* An event with no page always polls as hung up. */
	page = pmk_perf_map(witness, 0);
	has_ended = poll(&end, 1, 0) == 1;
	pmk_perf_unmap(page, 0);
	return has_ended && saw_no_fault(witness);
}

void cli_mark_escape(struct pmk_result *result, const pmk_counters *counters, int witness,
		     uint64_t user_ns)
{
	bool is_whole_escape = witness >= 0 && ended_before_first_fault(witness);

	for (size_t i = 0; i < counters->event_count; i++) {
		struct pmk_value *value = result->total->events[i];
		struct pmk_verdict verdict = is_whole_escape ? escaped : escaped_later;

		if (counters->events[i].source == PMK_SOURCE_SHARED ||
		    (!is_whole_escape && user_ns <= value->enabled_ns / 10 * 11 + TICK_NS))
			continue;
		if (verdict.status > value->status)
			value->enabled_ns = PMK_MAX(value->enabled_ns, user_ns);
		pmk_value_worsen(result, value, verdict);
	}
}
