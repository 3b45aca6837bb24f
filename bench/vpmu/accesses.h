/* SPDX-License-Identifier: MIT */
/* The guest code that both hypervisors are timed on. */
#ifndef PMUKIT_BENCH_VPMU_ACCESSES_H
#define PMUKIT_BENCH_VPMU_ACCESSES_H

#define ROUNDS 1000

#ifndef __ASSEMBLER__

#include <stdint.h>

#define ACCESS_KINDS 5

struct timings {
	uint64_t ticks_per_second, empty_loop, ticks[ACCESS_KINDS];
};

/* Runs at EL1, wherever its bytes are copied to, with no stack. */
void time_accesses(struct timings *timings);
extern const char time_accesses_end[];

/* In the lab a nanosecond is an instruction. The empty loop has a NOP in the access's place. */
static inline unsigned long instructions(const struct timings *timings, int kind)
{
	uint64_t ticks = timings->ticks[kind] - timings->empty_loop;

	return (ticks * 1000000000 / timings->ticks_per_second + ROUNDS / 2) / ROUNDS;
}

#endif
#endif
