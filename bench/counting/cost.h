/* SPDX-License-Identifier: MIT */
/* The cost of a statement in the lab, where a nanosecond is one instruction, the kernel's too. */
#ifndef PMUKIT_BENCH_COST_H
#define PMUKIT_BENCH_COST_H

#include "base/util.h"

#include <stdio.h>

enum {
	COST_CALLS = 200,
	COST_ROUNDS = 12
};

/* The least of several rounds, so as to leave out the rounds that a timer tick fell in. */
#define LEAST_NS(least, ...)                                            \
	do {                                                            \
		(least) = UINT64_MAX;                                   \
		for (int round = 0; round < COST_ROUNDS; round++) {     \
			uint64_t spent = pmk_now_ns();                  \
			for (int call = 0; call < COST_CALLS; call++) { \
				__VA_ARGS__;                            \
				__asm__ volatile("");                   \
			}                                               \
			spent = pmk_now_ns() - spent;                   \
			(least) = PMK_MIN(least, spent);                \
		}                                                       \
	} while (0)

/* Prints "LABEL COST", with the call and its arguments but without the loop around them. */
#define PRINT_COST(label, ...)                                                     \
	do {                                                                       \
		uint64_t with, without;                                            \
		LEAST_NS(with, __VA_ARGS__);                                       \
		LEAST_NS(without, (void)0);                                        \
		printf("%s %.0f\n", label, (double)(with - without) / COST_CALLS); \
	} while (0)

#endif
