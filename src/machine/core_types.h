/* SPDX-License-Identifier: MIT */
/* Which core each CPU is. */
#ifndef PMUKIT_MACHINE_CORE_TYPES_H
#define PMUKIT_MACHINE_CORE_TYPES_H

#include "machine/machine.h"

/*
 * Fills the machine's core types from each online CPU's MIDR in sysfs, or else from the file
 * `cpuinfo`, which then also gives the online CPUs if sysfs did not.
 */
int pmk_find_core_types(struct pmk_machine *machine, const char *cpuinfo);

#endif
