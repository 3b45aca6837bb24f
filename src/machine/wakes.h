/* SPDX-License-Identifier: MIT */
/* CPUs that were offline when a machine was read, and have run since. */
#ifndef PMUKIT_MACHINE_WAKES_H
#define PMUKIT_MACHINE_WAKES_H

#include "machine/machine.h"

/*
 * A number that rises when such a CPU runs, even if it is offline again by now; 0 if there is
 * none, or no telling. It neither allocates nor locks.
 */
uint64_t pmk_offline_activity(const struct pmk_machine *machine);

/* Whether one is online now, or has run since the activity was `earlier`. */
bool pmk_has_woken_cpu(const struct pmk_machine *machine, uint64_t earlier);

#endif
