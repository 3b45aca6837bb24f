/* SPDX-License-Identifier: MIT */
/* The cheapest steady clock. */
#ifndef PMUKIT_COUNT_TICKS_H
#define PMUKIT_COUNT_TICKS_H

#include "base/util.h"

#ifdef __aarch64__

static inline uint64_t pmk_ticks(void)
{
	uint64_t ticks;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
}

static inline uint64_t pmk_ticks_to_ns(uint64_t ticks)
{
	uint64_t hertz;

	__asm__("mrs %0, cntfrq_el0" : "=r"(hertz));
	return ticks / hertz * PMK_NS_PER_S + ticks % hertz * PMK_NS_PER_S / hertz;
}

#else

static inline uint64_t pmk_ticks(void)
{
	return pmk_now_ns();
}

static inline uint64_t pmk_ticks_to_ns(uint64_t ticks)
{
	return ticks;
}

#endif
#endif
