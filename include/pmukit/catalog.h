/* SPDX-License-Identifier: MIT */
/* Arm cores and their events. Freestanding: constant tables, no libc, safe from any context. */
#ifndef PMUKIT_CATALOG_H
#define PMUKIT_CATALOG_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmk_core;

/* The core with this MIDR's implementer and part, of any revision; NULL if it is unknown. */
const struct pmk_core *pmk_core_by_midr(uint32_t midr);

/* As its maker writes it: "Cortex-A53", "Neoverse V2". */
const char *pmk_core_name(const struct pmk_core *core);

/* "Arm", "Qualcomm"; NULL if the MIDR's implementer is unknown. */
const char *pmk_implementer_name(uint32_t midr);

#ifdef __cplusplus
}
#endif

#endif
