/* SPDX-License-Identifier: MIT */
/* cmocka, after the headers that it expects its user to include. */
#ifndef PMUKIT_TESTS_UNIT_H
#define PMUKIT_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define UNIT_TEST(name) static void name(void **state __attribute__((unused)))

/* SplitMix64: property tests draw from a fixed seed, so that a failure repeats. */
static inline uint64_t unit_random(uint64_t *seed)
{
	uint64_t mixed = *seed += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return mixed ^ mixed >> 31;
}

#endif
