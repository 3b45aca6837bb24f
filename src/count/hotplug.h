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

#endif
