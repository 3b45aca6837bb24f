/* SPDX-License-Identifier: MIT */
/* The inside of a handle, for the files of this directory and for the command. */
#ifndef PMUKIT_COUNT_COUNTERS_H
#define PMUKIT_COUNT_COUNTERS_H

#include "count/judge.h"
#include "count/plan.h"
#include "perf/host.h"
#include "perf/syscall.h"

#include <pmukit/pmukit.h>

#include <stdatomic.h>

/* One open descriptor. */
struct pmk_counter {
	struct pmk_slot slot;
	int fd;
	/*
	 * Of an event's counters in one place, this one's enabled time stands for the target's
	 * running time. It is started last and read first, so the others' times span its own.
	 */
	bool keeps_time;
	struct pmk_reading zero; /* at the last reset */
};

static inline struct pmk_reading pmk_since_zero(const struct pmk_counter *counter,
						struct pmk_reading reading)
{
	return (struct pmk_reading){ reading.value - counter->zero.value,
				     reading.enabled_ns - counter->zero.enabled_ns,
				     reading.running_ns - counter->zero.running_ns };
}

/* Counters that the kernel schedules together. */
struct pmk_group {
	struct pmk_counter *counters; /* the leader first */
	size_t size;
	bool is_chained;
	bool is_polled;
	_Atomic uint64_t last_read_ns; /* these two only if polled */
	_Atomic uint64_t last_running_ns;
};

struct pmk_counters {
	struct pmk_registers *registers; /* first: the assembly loads it from here */

	struct pmk_arena arena;
	struct pmk_host *host;
	enum pmk_target target;
	unsigned int flags;
	pid_t own_tid; /* of the opener, if that thread alone is the target; else 0 */
	size_t event_count;
	struct pmk_event *events;
	size_t place_count;
	struct pmk_place *places;
	const char **place_names;
	bool wants_every_cpu;
	uint64_t offline_activity;     /* at the open, if it does */
	atomic_bool *lost_cpus;	       /* by place; NULL unless the target is CPUs: see hotplug.h */
	atomic_bool has_new_cpu;       /* which is wanted, but has no counters */
	struct pmk_cpuset *stray_cpus; /* NULL if there is none: see hotplug.h */
	atomic_bool saw_stray_cpu;
	struct pmk_cgroups cgroups;
	_Atomic uint64_t *gone_ns; /* by cgroup: see cgroups.h */
	struct pmk_plan plan;

	size_t counter_count;
	struct pmk_counter *counters;
	size_t clock_count;
	struct pmk_counter *clocks; /* right behind the counters: see cgroups.h */
	size_t group_count;
	struct pmk_group *groups;
	bool inherits;	   /* new tasks get copies of the counters */
	bool reads_groups; /* with one system call each */
	bool never_exact;  /* some value has a flaw that no reading can show */

	bool is_started;
	uint64_t started_ns;
	uint64_t stopped_total_ns; /* the elapsed time when last stopped */
	uint64_t zero_elapsed_ns;
	uint64_t reset_ns; /* the pmk_now_ns() of the last reset, or 0 */

	atomic_uint late_polls;
	unsigned int zero_late_polls;
	struct pmk_counters *next_polled;
};

/*
 * pmk_open(), for one of the runs that it takes to count every event without multiplexing. Events
 * of other passes (see plan.passes and plan.pass_count) have no meaningful value.
 */
int pmk_open_pass(pmk_counters **counters, const char *events, const struct pmk_options *options,
		  unsigned int pass);

/* pmk_open() for one that opens again when pmk_is_outdated(): a cgroup may be missing as yet. */
int pmk_open_renewable(pmk_counters **counters, const char *events,
		       const struct pmk_options *options);

/* Whether a new handle would count more: CPUs have changed, or a cgroup has been made anew. */
bool pmk_is_outdated(pmk_counters *counters);

/* Opens the plan's slots, stopped. -EAGAIN means that a new thread got in the way. */
int pmk_open_slots(pmk_counters *counters, bool may_retry);
void pmk_close_slots(pmk_counters *counters);

/* Starts the groups that are not waiting for the target's exec. */
int pmk_start_without_exec(pmk_counters *counters);

/* One reading for each of the group's counters. */
int pmk_read_group(pmk_counters *counters, struct pmk_group *group, struct pmk_reading *readings);

static inline size_t pmk_reading_count(const pmk_counters *counters)
{
	return counters->counter_count + counters->clock_count;
}

/* One for each counter of the handle, and then for each clock. */
int pmk_read_counters(pmk_counters *counters, struct pmk_reading *readings);

struct pmk_times {
	uint64_t enabled_ns;
	uint64_t running_ns;
};

/* pmk_read() without the registers. It also gives each event's times, unless `times` is NULL. */
int pmk_read_by_system_calls(pmk_counters *counters, uint64_t *values, struct pmk_times *times);

/* `is_whole` means from the start, over which the target has surely run some user code. */
enum pmk_progress pmk_progress_owed(const pmk_counters *counters, const struct pmk_event *event,
				    bool is_whole);

/* The first reason why some CPUs cannot see the event; NULL if all can. */
const struct pmk_verdict *pmk_unseen_reason(const pmk_counters *counters, size_t event);

bool pmk_is_polled(const pmk_counters *counters, size_t event);

#endif
