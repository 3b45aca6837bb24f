/* SPDX-License-Identifier: MIT */
/* How wide each counter is, where it overflows, and when that raises the interrupt. */
#ifndef PMUKIT_ARCH_OVERFLOW_H
#define PMUKIT_ARCH_OVERFLOW_H

#include "arch/version.h"

/* The mask bits of `event_counters` event counters and of the cycle counter. */
static inline uint32_t pmk_counter_bits(unsigned int event_counters)
{
	return ((UINT32_C(1) << event_counters) - 1) | UINT32_C(1) << PMK_CYCLE_COUNTER;
}

/* The bits that a counter stores. They all count, wherever it overflows. */
static inline uint64_t pmk_stored_mask(enum pmk_pmu_version version, unsigned int counter)
{
	bool is_long = counter < PMK_CYCLE_COUNTER ? pmk_has_long_event_counters(version)
						   : pmk_has_long_cycle_counter(version);

	return is_long ? UINT64_MAX : UINT32_MAX;
}

/* A carry out of these bits sets the counter's flag. `pmcr` has no bit that the version lacks. */
static inline uint64_t pmk_overflow_mask(uint32_t pmcr, unsigned int counter)
{
	if (counter == PMK_INSTRUCTION_COUNTER)
		return UINT64_MAX;
	return pmcr & (counter == PMK_CYCLE_COUNTER ? PMK_PMCR_LC : PMK_PMCR_LP) ? UINT64_MAX
										 : UINT32_MAX;
}

/* How many events a counter at `value` can take without overflowing; the next one overflows. */
static inline uint64_t pmk_headroom(uint64_t value, uint64_t overflow_mask)
{
	return ~value & overflow_mask;
}

/* How often a counter at `value` overflows while it counts `events`. */
static inline uint64_t pmk_overflows(uint64_t value, uint64_t events, uint64_t overflow_mask)
{
	if (overflow_mask == UINT64_MAX)
		return events > ~value;
	return (events >> 32) + ((uint32_t)events > (uint32_t)~value);
}

/* Whether each overflow of `counter` offers a CHAIN event to the next counter, if there is one. */
static inline bool pmk_feeds_chain(enum pmk_pmu_version version, uint32_t pmcr,
				   unsigned int counter)
{
	return version >= PMK_PMU_V3 && !(pmcr & PMK_PMCR_LP) && counter % 2 == 0 &&
	       counter + 1 < PMK_MAX_EVENT_COUNTERS;
}

static inline bool pmk_cycles_are_divided(uint32_t pmcr)
{
	return (pmcr & (PMK_PMCR_D | PMK_PMCR_LC)) == PMK_PMCR_D;
}

/* The interrupt is a level. Whether the counter itself is enabled has no part in it. */
static inline bool pmk_interrupt_level(uint32_t pmcr, uint64_t flags, uint64_t interrupt_enables)
{
	return pmcr & PMK_PMCR_E && flags & interrupt_enables;
}

#endif
