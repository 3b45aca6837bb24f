/* SPDX-License-Identifier: MIT */
/* Where PMCEID0 and PMCEID1, in their 64-bit form, list the common events. */
#ifndef PMUKIT_ARCH_EVENTS_H
#define PMUKIT_ARCH_EVENTS_H

#include <stdbool.h>

#include <pmukit/pmu.h>

#include "arch/fields.h"

#define PMK_EXTENDED_EVENTS 0x4000U

/* Only events 0x00 to 0x3f and 0x4000 to 0x403f have a bit. */
static inline bool pmk_pmceid_covers(uint32_t event)
{
	return (event & ~PMK_EXTENDED_EVENTS) < 64;
}

/* 0 for PMCEID0, 1 for PMCEID1. */
static inline unsigned int pmk_pmceid_index(uint32_t event)
{
	return event >> 5 & 1;
}

static inline uint64_t pmk_pmceid_bit(uint32_t event)
{
	uint64_t bit = UINT32_C(1) << (event & 31);

	return event & PMK_EXTENDED_EVENTS ? bit << 32 : bit;
}

static inline bool pmk_pmceid_lists(const uint64_t pmceid[2], uint32_t event)
{
	return pmk_pmceid_covers(event) && pmceid[pmk_pmceid_index(event)] & pmk_pmceid_bit(event);
}

#endif
