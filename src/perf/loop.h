/* SPDX-License-Identifier: MIT */
/* A loop of known length. */
#ifndef PMUKIT_PERF_LOOP_H
#define PMUKIT_PERF_LOOP_H

#include <stdint.h>

/* On Arm this runs exactly that many instructions, which must be even, above 0 and below 2^33. */
static inline void pmk_run_instructions(uint64_t instructions)
{
	unsigned long turns = instructions / 2;

#if defined(__aarch64__) || defined(__arm__)
	__asm__ volatile("1: subs %0, %0, #1\n\tbne 1b" : "+r"(turns) : : "cc", "memory");
#else
	while (--turns)
		__asm__ volatile("" : "+r"(turns));
#endif
}

#endif
