/* SPDX-License-Identifier: MIT */
/* The threads and address spaces of a recording, as they were at any moment of it. */
#include "profile/tasks.h"

#include "base/text.h"
#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	MEMO_BITS = 14
};

struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t reach; /* the highest end of this mapping and those sorted before it */
	uint64_t offset;
	size_t order; /* in its space */
	struct pmk_module *module;
};

/* A process's memory from one fork or exec to the next. Nothing is ever unmapped, only covered. */
struct pmk_space {
	struct pmk_view parent; /* at the fork; it has no space after an exec */
	uint64_t *times;	/* of the mappings, in their order */
	struct mapping *mappings;
	size_t count;
	bool is_sorted;
};

struct era {
	uint64_t since;
	void *what;
};

struct history {
	struct era *eras;
	size_t count;
};

/* All that have had one number. */
struct task {
	struct history threads;
	struct history spaces;
	int32_t id;
};

struct pmk_location_memo {
	uint64_t address;
	const struct pmk_space *space;
	size_t mapping_count;
	struct pmk_location *location;
};

static struct task *task_of(struct pmk_tasks *tasks, int32_t id)
{
	return PMK_POOL_GET(&tasks->tasks, struct task, id, &id, sizeof(id));
}

static void *as_of(const struct history *history, uint64_t time)
{
	size_t count = pmk_count_up_to(history->eras, history->count, sizeof(struct era), time);

	return history->count ? history->eras[count ? count - 1 : 0].what : NULL;
}

static struct pmk_thread *begin_thread(struct pmk_tasks *tasks, int32_t pid, int32_t tid,
				       uint64_t time)
{
	struct history *history = &task_of(tasks, tid)->threads;
	struct pmk_thread *thread = PMK_NEW(&tasks->profile->arena, struct pmk_thread, 1);

	*thread = (struct pmk_thread){ tid ? "[unknown]" : "swapper", pid, tid };
	PMK_APPEND(history->eras, history->count, (struct era){ time, thread });
	return thread;
}

static struct pmk_space *begin_space(struct pmk_tasks *tasks, int32_t pid, uint64_t time)
{
	struct history *history = &task_of(tasks, pid)->spaces;
	struct pmk_space *space = PMK_NEW(&tasks->profile->arena, struct pmk_space, 1);

	PMK_APPEND(history->eras, history->count, (struct era){ time, space });
	return space;
}

static struct pmk_thread *thread_of(struct pmk_tasks *tasks, int32_t pid, int32_t tid,
				    uint64_t time)
{
	struct pmk_thread *thread = as_of(&task_of(tasks, tid)->threads, time);

	return thread ? thread : begin_thread(tasks, pid, tid, 0);
}

const struct pmk_thread *pmk_tasks_thread(struct pmk_tasks *tasks, int32_t pid, int32_t tid,
					  uint64_t time)
{
	return thread_of(tasks, pid, tid, time);
}

struct pmk_view pmk_tasks_view(struct pmk_tasks *tasks, int32_t pid, uint64_t time)
{
	struct pmk_space *space = as_of(&task_of(tasks, pid)->spaces, time);

	if (!space)
		space = begin_space(tasks, pid, 0);
	return (struct pmk_view){ tasks, space,
				  pmk_count_up_to(space->times, space->count, sizeof(time), time) };
}

static bool is_anonymous(const char *path)
{
	static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "/memfd:",
						"/SYSV",  "[anon",     "[heap]",	 "[stack" };

	for (size_t i = 0; i < PMK_ARRAY_SIZE(prefixes); i++)
		if (pmk_starts_with(path, prefixes[i]))
			return true;
	return !*path;
}

static void add_mapping(struct pmk_tasks *tasks, const struct pmk_change *change)
{
	struct pmk_space *space = pmk_tasks_view(tasks, change->pid, change->time).space;
	struct mapping mapping = { .start = change->start,
				   .end = change->start + change->size,
				   .offset = change->offset,
				   .order = space->count };
	size_t time_count = space->count;

	if (is_anonymous(change->text)) {
		char name[32];

		snprintf(name, sizeof(name), "[jit %d]", change->pid);
		mapping.module = pmk_profile_module(tasks->profile, PMK_MODULE_JIT, name, NULL);
		mapping.offset = mapping.start;
	} else {
		mapping.module = pmk_profile_module(tasks->profile, PMK_MODULE_FILE, change->text,
						    &change->build_id);
	}
	if (!mapping.module->pid)
		mapping.module->pid = change->pid;
	tasks->address_bits |= UINT64_MAX >> __builtin_clzll((mapping.end - 1) | 1);
	PMK_APPEND(space->times, time_count, change->time);
	PMK_APPEND(space->mappings, space->count, mapping);
}

static void add_child(struct pmk_tasks *tasks, const struct pmk_change *change)
{
	const char *name =
		thread_of(tasks, change->parent_pid, change->parent_tid, change->time)->name;
	struct pmk_view parent = pmk_tasks_view(tasks, change->parent_pid, change->time);

	begin_thread(tasks, change->pid, change->tid, change->time)->name = name;
	if (change->pid == change->parent_pid)
		return;
	/* Skipping spaces that have nothing of their own keeps a long chain of forks short. */
	begin_space(tasks, change->pid, change->time)->parent =
		parent.mapping_count ? parent : parent.space->parent;
}

void pmk_tasks_apply(struct pmk_tasks *tasks, const struct pmk_change *change)
{
	switch (change->kind) {
	case PMK_CHANGE_FORK:
		add_child(tasks, change);
		break;
	case PMK_CHANGE_MAP:
		add_mapping(tasks, change);
		break;
	case PMK_CHANGE_EXEC:
		begin_space(tasks, change->pid, change->time);
		__attribute__((fallthrough));
	case PMK_CHANGE_NAME:
		thread_of(tasks, change->pid, change->tid, change->time)->name = change->text;
	}
}

static int compare_mappings(const void *left, const void *right)
{
	const struct mapping *a = left, *b = right;

	if (a->start != b->start)
		return pmk_order(a->start, b->start);
	return a->end != b->end ? pmk_order(a->end, b->end) : pmk_order(a->order, b->order);
}

static void sort_mappings(struct pmk_space *space)
{
	uint64_t reach = 0;

	pmk_sort(space->mappings, space->count, sizeof(struct mapping), compare_mappings);
	for (size_t i = 0; i < space->count; i++)
		space->mappings[i].reach = reach = PMK_MAX(reach, space->mappings[i].end);
	space->is_sorted = true;
}

/* How many mappings sort before one with the same range as `like`, and this order. */
static size_t count_before(const struct pmk_space *space, struct mapping like, size_t order)
{
	size_t low = 0, high = space->count;

	like.order = order;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_mappings(&space->mappings[middle], &like) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* One step for each distinct range, as a loop around dlopen() maps the same one without end. */
static const struct mapping *newest_mapping(const struct pmk_view *view, uint64_t address)
{
	struct pmk_space *space = view->space;
	const struct mapping *all = space->mappings, *newest = NULL;
	size_t end;

	if (!space->is_sorted)
		sort_mappings(space);
	end = pmk_count_up_to(all, space->count, sizeof(*all), address);
	while (end && all[end - 1].reach > address) {
		size_t first = count_before(space, all[end - 1], 0);
		size_t seen = count_before(space, all[end - 1], view->mapping_count);

		if (seen > first && address < all[first].end &&
		    (!newest || all[seen - 1].order > newest->order))
			newest = &all[seen - 1];
		end = first;
	}
	return newest;
}

static struct pmk_location *look_up(const struct pmk_view *view, uint64_t address)
{
	for (; view->space; view = &view->space->parent) {
		const struct mapping *mapping = newest_mapping(view, address);

		if (mapping)
			return pmk_module_location(mapping->module,
						   address - mapping->start + mapping->offset);
	}
	return NULL;
}

struct pmk_location *pmk_view_locate(const struct pmk_view *view, uint64_t address)
{
	struct pmk_tasks *tasks = view->tasks;
	uint64_t hash = (address ^ (uintptr_t)view->space) * 0x9e3779b97f4a7c15;
	struct pmk_location_memo *memo;

	if (!tasks->memos)
		tasks->memos = pmk_must(calloc(1 << MEMO_BITS, sizeof(*memo)));
	memo = &tasks->memos[hash >> (64 - MEMO_BITS)];
	if (memo->address != address || memo->space != view->space ||
	    memo->mapping_count != view->mapping_count)
		*memo = (struct pmk_location_memo){ address, view->space, view->mapping_count,
						    look_up(view, address) };
	return memo->location;
}

void pmk_tasks_free(struct pmk_tasks *tasks)
{
	for (size_t i = 0; i < tasks->tasks.count; i++) {
		struct task *task = tasks->tasks.items[i];

		for (size_t j = 0; j < task->spaces.count; j++) {
			struct pmk_space *space = task->spaces.eras[j].what;

			free(space->times);
			free(space->mappings);
		}
		free(task->spaces.eras);
		free(task->threads.eras);
	}
	pmk_pool_free(&tasks->tasks);
	free(tasks->memos);
}
