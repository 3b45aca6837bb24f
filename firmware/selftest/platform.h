/* SPDX-License-Identifier: MIT */
/*
 * What the checks need of the CPU, beside driver/regs.h and common/board.h. main.c supplies it on
 * bare metal; a simulator that supplies all three can run the same checks.
 */
#ifndef PMUKIT_SELFTEST_PLATFORM_H
#define PMUKIT_SELFTEST_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

/* Run `instructions`, an even number, and a fixed few more. The PMU is not touched. */
void platform_spin(unsigned long instructions);
bool platform_is_in_spin(uintptr_t pc);

/* Call at this level or a lower one. Returns how many instructions were refused, and skipped. */
unsigned int platform_call_at(unsigned int level, void (*function)(void *), void *argument);

/* Unmask interrupts and give each to `handler`, with the interrupted address. NULL masks them. */
void platform_take_interrupts(void (*handler)(uintptr_t pc));

bool platform_is_secure(void);

/* Checks that need particular instructions; NULL if there are none. */
const struct check *platform_checks(void);

/* Run every check, print TAP, and return the number that failed. */
unsigned int selftest_run(void);

#endif
