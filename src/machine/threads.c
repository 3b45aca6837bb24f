/* SPDX-License-Identifier: MIT */
/* The threads of running processes. */
#include "machine/threads.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The place of the first member that is not below `tid`. */
static size_t place_of(const struct pmk_threads *threads, pid_t tid)
{
	size_t low = 0, high = threads->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (threads->tids[middle] < tid)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool pmk_threads_has(const struct pmk_threads *threads, pid_t tid)
{
	size_t place = place_of(threads, tid);

	return place < threads->count && threads->tids[place] == tid;
}

void pmk_threads_add(struct pmk_arena *arena, struct pmk_threads *threads, pid_t tid)
{
	size_t place = place_of(threads, tid);
	pid_t *tids;

	if (pmk_threads_has(threads, tid))
		return;
	tids = pmk_arena_grow(arena, threads->tids, threads->count, sizeof(*tids));
	if (!tids)
		return;
	memmove(&tids[place + 1], &tids[place], (threads->count++ - place) * sizeof(*tids));
	tids[place] = tid;
	threads->tids = tids;
}

bool pmk_threads_add_process(struct pmk_arena *arena, struct pmk_threads *threads, pid_t pid)
{
	struct pmk_arena scratch = { 0 };
	char **names;
	size_t count = pmk_list_directory(&scratch, &names, "/proc/%d/task", (int)pid);
	uint64_t tid;

	for (size_t i = 0; i < count; i++)
		if (pmk_parse_u64(names[i], 10, &tid))
			pmk_threads_add(arena, threads, (pid_t)tid);
	arena->failed |= scratch.failed;
	pmk_arena_free(&scratch);
	return count > 0;
}

const char *pmk_thread_name(struct pmk_arena *arena, pid_t tid)
{
	char buffer[64];

	return pmk_arena_copy(arena,
			      pmk_read_text(buffer, sizeof(buffer), "/proc/%d/comm", (int)tid));
}

bool pmk_thread_is_alive(pid_t tid)
{
	char buffer[256];
	const char *text = pmk_read_text(buffer, sizeof(buffer), "/proc/%d/stat", (int)tid);
	/* The state follows the name, which is in brackets and may hold more of them. */
	const char *name_end = text ? strrchr(text, ')') : NULL;

	return name_end && name_end[1] && !strchr("ZX", name_end[2]);
}

pid_t pmk_own_tid(void)
{
	return (pid_t)syscall(SYS_gettid);
}
