/* SPDX-License-Identifier: MIT */
/* Which event goes on which PMU, in which group. Planning makes no system call on a PMU. */
#ifndef PMUKIT_COUNT_PLAN_H
#define PMUKIT_COUNT_PLAN_H

#include "count/event.h"
#include "machine/cgroup.h"
#include "perf/probe.h"

#include <sys/types.h>

/* One thread (cpu is -1) or one CPU (tid is -1) of the target. */
struct pmk_place {
	pid_t tid;
	int cpu;
	const struct pmk_cgroup *cgroup; /* only its work on that CPU; or NULL */
};

/* The place of counters that belong to the machine and not to the target. */
#define PMK_NO_PLACE SIZE_MAX

struct pmk_plan_request {
	const struct pmk_machine *machine;
	const struct pmk_probe *probes; /* one for each core PMU */
	size_t event_count;
	struct pmk_event *events;
	size_t place_count;
	const struct pmk_place *places;
	bool counts_caller;
	bool prefers_one_group; /* as a group is read by one system call */
	bool wants_registers;	/* to be read from user space */
	bool in_passes;		/* split the events over runs, so that none is multiplexed */
	unsigned int pass;	/* and plan this run, from 0 */
};

/* One call of perf_event_open. */
struct pmk_slot {
	size_t event;
	size_t encoding;
	size_t place;
	pid_t tid;
	int cpu;
	bool leads; /* a new group; else it joins that of the slot before */
};

/* What follows from the plan for one encoding of one event. */
struct pmk_treatment {
	bool is_crowded; /* its PMU is asked for more counters than it has */
	bool is_polled;	 /* no interrupt will catch its 32-bit wrap */
	bool is_chained;
	/* For a software event in a group with CPU events: why some cluster cannot run the group.
	 */
	const struct pmk_verdict *unseen;
};

struct pmk_plan {
	size_t slot_count;
	struct pmk_slot *slots;		   /* in the order of their places */
	struct pmk_treatment **treatments; /* by event, then by encoding */
	unsigned int *passes;		   /* by event */
	unsigned int pass_count;
	bool is_one_group; /* the events were grouped only to be read faster */
	bool reads_registers;
};

/* The tests (enum pmk_probe_test) that the events call for; none if they use no core's PMU. */
unsigned int pmk_tests_needed(const struct pmk_event *events, size_t count);

/*
 * Holds the events against what the probes found. It sets `absent` on encodings that cannot be
 * believed, and takes `long` off those that it would spoil. Call it once, before planning.
 */
void pmk_vet_events(struct pmk_arena *arena, const struct pmk_plan_request *request);

/* Also sets `absent` on the encodings of a group that can never fit. */
int pmk_plan(struct pmk_arena *arena, const struct pmk_plan_request *request,
	     struct pmk_plan *plan);

/* Whether the encoding has the PMU's flag of this name, such as "long". */
bool pmk_encoding_has_flag(const struct pmk_encoding *encoding, const char *flag);

#endif
