/* SPDX-License-Identifier: MIT */
/*
 * The threads and address spaces of a recording, as they were at any moment of it. With the whole
 * history at hand, samples can come in any order, and none has to be kept for sorting.
 */
#ifndef PMUKIT_PROFILE_TASKS_H
#define PMUKIT_PROFILE_TASKS_H

#include "profile/profile.h"

struct pmk_change {
	uint64_t time;
	enum {
		PMK_CHANGE_FORK,
		PMK_CHANGE_NAME,
		PMK_CHANGE_EXEC,
		PMK_CHANGE_MAP,
	} kind;
	int32_t pid;
	int32_t tid;
	int32_t parent_pid;
	int32_t parent_tid;
	const char *text; /* the new name, or the path that was mapped */
	uint64_t start;
	uint64_t size;
	uint64_t offset;
	struct pmk_build_id build_id;
	size_t order; /* among changes of one time */
};

/* Set `profile` and zero the rest. */
struct pmk_tasks {
	struct pmk_profile *profile;
	struct pmk_pool tasks;
	uint64_t address_bits; /* a mask of those that any mapping uses */
	struct pmk_location_memo *memos;
};

/* One process's memory at one moment. */
struct pmk_view {
	struct pmk_tasks *tasks;
	struct pmk_space *space;
	size_t mapping_count; /* those made so far */
};

/* Apply every change, in the order of time, before the first of the calls below. */
void pmk_tasks_apply(struct pmk_tasks *tasks, const struct pmk_change *change);

const struct pmk_thread *pmk_tasks_thread(struct pmk_tasks *tasks, int32_t pid, int32_t tid,
					  uint64_t time);
struct pmk_view pmk_tasks_view(struct pmk_tasks *tasks, int32_t pid, uint64_t time);

/* NULL if no code was mapped there. */
struct pmk_location *pmk_view_locate(const struct pmk_view *view, uint64_t address);

/* The threads belong to the profile, and stay. */
void pmk_tasks_free(struct pmk_tasks *tasks);

#endif
