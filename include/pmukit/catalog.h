/* SPDX-License-Identifier: MIT */
/*
 * Arm cores and their events. Freestanding: constant tables and no libc, so every call is safe in
 * any context. Strings that are returned last for ever; names are matched in any letter case.
 */
#ifndef PMUKIT_CATALOG_H
#define PMUKIT_CATALOG_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmk_core;

/* The core with this MIDR's implementer and part, of any revision; NULL if it is unknown. */
const struct pmk_core *pmk_core_by_midr(uint32_t midr);

/* By name, punctuation aside: "Neoverse V2", "neoverse-v2", or for Arm's cores just "v2". */
const struct pmk_core *pmk_core_by_name(const char *name);

/* By one device-tree string of a CPU node or a PMU node: "arm,cortex-a53", "arm,cortex-a53-pmu". */
const struct pmk_core *pmk_core_by_compatible(const char *compatible);

/* Every core in turn, from index 0; NULL past the last. */
const struct pmk_core *pmk_core_at(unsigned int index);

/* As its maker writes it: "Cortex-A53", "Neoverse V2". */
const char *pmk_core_name(const struct pmk_core *core);

/* The MIDR of its revision r0p0. */
uint32_t pmk_core_midr(const struct pmk_core *core);

/* "Arm", "Qualcomm"; NULL if the MIDR's implementer is unknown. */
const char *pmk_implementer_name(uint32_t midr);

/*
 * Whether the catalog has the core's own list of events. Without one, the calls below give the
 * events that its version of the PMU defines, which the core need not all have: ask PMCEID.
 * With a NULL core they give every event that the architecture numbers or recommends.
 */
bool pmk_core_has_event_list(const struct pmk_core *core);

/* The number of the event with this name on this core; negative if it has none. */
int pmk_event_code(const struct pmk_core *core, const char *name);

/* The name, in capitals, of the event with this number on this core; NULL if it has none. */
const char *pmk_event_name(const struct pmk_core *core, unsigned int code);

/* The caller allocates this, so it will never grow. */
struct pmk_catalog_event {
	const char *name;
	uint16_t code;
	bool disputed; /* in Arm's data, but known to be wrong: the two calls above skip it */
};

/* The core's events in the order of their numbers, from index 0; false past the last. */
bool pmk_event_at(const struct pmk_core *core, unsigned int index, struct pmk_catalog_event *event);

/* One line on what the event counts, or NULL. Firmware links pmukit_catalog_text for it. */
const char *pmk_event_description(const char *name);

#ifdef __cplusplus
}
#endif

#endif
