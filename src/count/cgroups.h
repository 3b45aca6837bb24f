/* SPDX-License-Identifier: MIT */
/*
 * Cgroups as the target. Each has a place on every CPU, whose events run only while it does.
 *
 * So two things that the events of a whole CPU tell must come from clocks, which are hidden
 * cpu-clock events. A place's clock has the time for which the cgroup ran there, also where no
 * event can be counted. A CPU's clock runs whatever the cgroups do, and stops if the CPU goes
 * offline.
 */
#ifndef PMUKIT_COUNT_CGROUPS_H
#define PMUKIT_COUNT_CGROUPS_H

#include "count/counters.h"

/* The flaw of what was counted or sampled while a cgroup went. */
extern const struct pmk_verdict pmk_cgroup_removed;

/* All of these do nothing for a handle without cgroups. */

/* Repeats the places, which are CPUs, for each cgroup. */
int pmk_place_cgroups(pmk_counters *counters);

/* Call once the counters are open. */
int pmk_open_clocks(pmk_counters *counters);
void pmk_close_clocks(pmk_counters *counters);
void pmk_switch_clocks(pmk_counters *counters, bool on);

/* One reading for each clock: those of the places, and then those of the CPUs. */
int pmk_read_clocks(pmk_counters *counters, struct pmk_reading *readings);

/*
 * Linux 6.12 may start or stop a cgroup's time on a CPU only at the next switch of cgroups. Until
 * then an event's times stand still while it counts, leap, or run while the cgroup sleeps. The
 * count of the place's clock is right throughout, so this sets an interval's times by it. Returns
 * false if too little was timed to tell whether the event waited for a counter.
 */
bool pmk_mend_cgroup_times(struct pmk_reading *event, struct pmk_reading clock);

/*
 * The same for what a group has counted since the last reset. Returns 1 if a wait for a counter
 * may have gone unseen, 0 if not, or an error.
 */
int pmk_mend_group_times(pmk_counters *counters, const struct pmk_group *group,
			 struct pmk_reading *changes);

/* Notes the time at which a cgroup is first found to be gone. Returns whether any is. */
bool pmk_check_cgroups(pmk_counters *counters);

/* The flaw of a sum over some places, between two values of pmk_now_ns(). */
struct pmk_verdict pmk_cgroups_verdict(const pmk_counters *counters, size_t first_place,
				       size_t end_place, uint64_t from_ns, uint64_t to_ns);

/* Whether all that runs in this place is counted in another too. */
static inline bool pmk_is_nested_place(const pmk_counters *counters, size_t place)
{
	return counters->cgroups.count && place != PMK_NO_PLACE &&
	       counters->places[place].cgroup->is_nested;
}

/* The number of places that one cgroup has, or else the whole target. */
static inline size_t pmk_places_of_one(const pmk_counters *counters)
{
	return counters->place_count / (counters->cgroups.count ? counters->cgroups.count : 1);
}

static inline size_t pmk_clocks_needed(const pmk_counters *counters)
{
	return counters->cgroups.count ? counters->place_count + pmk_places_of_one(counters) : 0;
}

#endif
