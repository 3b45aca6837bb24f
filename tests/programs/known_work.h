/* SPDX-License-Identifier: MIT */
/* Work of known length, however long. */
#ifndef PMUKIT_TESTS_KNOWN_WORK_H
#define PMUKIT_TESTS_KNOWN_WORK_H

#include "perf/loop.h"

/* Alone in a function, as the compiler takes it for short and would branch over it too tightly. */
static __attribute__((noinline, unused)) void run_hundreds(unsigned long turns)
{
#if defined(__aarch64__) || defined(__arm__)
	__asm__ volatile("1: .rept 98\n\tnop\n\t.endr\n\tsubs %0, %0, #1\n\tbne 1b"
			 : "+r"(turns)
			 :
			 : "cc", "memory");
#else
	pmk_run_instructions(100 * (uint64_t)turns);
#endif
}

/* An emulator runs long straight stretches many times faster than the same count in a tight loop.
 */
static inline void run_known_work(uint64_t instructions)
{
	if (instructions > 10000000)
		run_hundreds(instructions / 100);
	else
		pmk_run_instructions(instructions);
}

#endif
