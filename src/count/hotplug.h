/* SPDX-License-Identifier: MIT */
/*
 * CPUs that go or come while they are the target. The kernel ends a CPU's events for good when it
 * goes offline, clocks and all, so their readings look whole.
 */
#ifndef PMUKIT_COUNT_HOTPLUG_H
#define PMUKIT_COUNT_HOTPLUG_H

#include "count/counters.h"

/* Looks for them, if CPUs are being counted. What it finds stays for the life of the handle. */
void pmk_check_hotplug(pmk_counters *counters);

/* The flaw of a sum over some places. A sum over all of them also lacks any new CPU. */
struct pmk_verdict pmk_hotplug_verdict(const pmk_counters *counters, size_t first_place,
				       size_t end_place);

/*
 * For a target of threads. A CPU that is offline and has no PMU is in no cluster, so time on it,
 * once it is woken, leaves a gap as multiplexing does. Call this once, as the handle opens.
 */
void pmk_find_stray_cpus(pmk_counters *counters);

/* Why a gap in the event's time may have been spent on such a CPU; NULL if it was not. */
const struct pmk_verdict *pmk_stray_reason(const pmk_counters *counters, size_t event);

#endif
