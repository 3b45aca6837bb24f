/* SPDX-License-Identifier: MIT */
/* A command that escapes its counters. */
#include "cli/escape.h"

#include "base/file.h"
#include "base/text.h"
#include "base/util.h"
#include "result/build.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static const struct pmk_verdict task_escaped = {
	PMK_PARTIAL, "privileged-program",
	"the kernel stopped counting a task when it ran a program that is set-user-ID, gains other "
	"privileges or cannot be read"
};

enum {
	STAT_FLAGS_FIELD = 7, /* of /proc/PID/stat, after the name */
	TASK_IS_EXITING = 4,
};

struct cli_watched {
	pid_t id;
	int witness;
	struct perf_event_mmap_page *page;
	bool has_escaped;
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

/* An event with no page always polls as hung up, so it must have one. */
static bool has_ended(int witness)
{
	return poll(&(struct pollfd){ .fd = witness }, 1, 0) == 1;
}

static bool ended_before_first_fault(int witness)
{
	struct perf_event_mmap_page *page;
	bool is_over;

	if (!saw_no_fault(witness))
		return false;
	page = pmk_perf_map(witness, 0);
	is_over = has_ended(witness);
	pmk_perf_unmap(page, 0);
	return is_over && saw_no_fault(witness);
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

void cli_watch_open(struct cli_watch *watch, const pid_t *ids, size_t count)
{
	*watch = (struct cli_watch){ .tasks = count ? calloc(count, sizeof(*watch->tasks)) : NULL };
	for (size_t i = 0; watch->tasks && i < count; i++) {
		struct cli_watched task = { .id = ids[i], .witness = cli_witness_open(ids[i]) };

		if (task.witness < 0)
			continue;
		task.page = pmk_perf_map(task.witness, 0);
		if (task.page)
			watch->tasks[watch->count++] = task;
		else
			close(task.witness);
	}
}

void cli_watch_close(struct cli_watch *watch)
{
	for (size_t i = 0; i < watch->count; i++) {
		pmk_perf_unmap(watch->tasks[i].page, 0);
		close(watch->tasks[i].witness);
	}
	free(watch->tasks);
	*watch = (struct cli_watch){ 0 };
}

/* A task that exits loses its events some time before it is a zombie. */
static bool runs_on(pid_t id)
{
	char buffer[512];
	char *rest = pmk_read_text(buffer, sizeof(buffer), "/proc/%d/stat", (int)id);
	uint64_t flags;

	rest = rest ? strrchr(rest, ')') : NULL;
	for (int i = 0; i < STAT_FLAGS_FIELD; i++)
		strsep(&rest, " ");
	return rest && pmk_parse_u64(strsep(&rest, " "), 10, &flags) && !(flags & TASK_IS_EXITING);
}

void cli_watch_look(struct cli_watch *watch)
{
	for (size_t i = 0; i < watch->count; i++) {
		struct cli_watched *task = &watch->tasks[i];

		if (task->id && !task->has_escaped && has_ended(task->witness)) {
			task->has_escaped = runs_on(task->id);
			/* The id of a task that has exited may go to another. */
			task->id = task->has_escaped ? task->id : 0;
		}
	}
}

void cli_watch_mark(const struct cli_watch *watch, struct pmk_result *result,
		    const pmk_counters *counters)
{
	const struct pmk_scope *total = result->total;

	for (size_t i = 0; i < watch->count; i++) {
		if (!watch->tasks[i].has_escaped)
			continue;
		for (size_t j = 0; j < counters->event_count; j++)
			if (counters->events[j].source != PMK_SOURCE_SHARED)
				pmk_value_worsen(result, total->events[j], task_escaped);
		for (size_t j = 0; j < total->part_count; j++)
			if (total->parts[j]->tid == watch->tasks[i].id)
				pmk_scope_worsen(result, total->parts[j], task_escaped);
	}
}
