/* SPDX-License-Identifier: MIT */
/* Checks of where counters overflow, and of their flags. */
#include "selftest/check.h"

#define UPPER_HALF (UINT64_C(5) << 32)

static void increment_from(uint64_t value)
{
	start(0, PMK_EVENT_SW_INCR, value);
	set(PMK_PMSWINC, 1);
}

static void wrap_sets_own_flag(void)
{
	for_each_counter(n) {
		overflow(n);
		expect("the flags", flags(), 1U << n);
		expect("the counter's low half", (uint32_t)count_of(n), 0);
		set(PMK_PMOVSCLR, 1U << n);
	}
}

static void no_flag_before_wrap(void)
{
	increment_from(UINT32_MAX - 1);
	expect("the flags, at all ones", flags(), 0);
	increment_from(INT32_MAX);
	expect("the flags, at 2^31", flags(), 0);
}

static void flag_is_sticky(void)
{
	overflow(0);
	set(PMK_PMSWINC, 1);
	set_count(0, 5);
	set(PMK_PMCNTENCLR, 1);
	set(PMK_PMCR, 0);
	expect("the flags", flags(), 1);
}

static void counts_on_after_overflow(void)
{
	overflow(0);
	set(PMK_PMSWINC, 1);
	expect("the counter's low half", (uint32_t)count_of(0), 1);
}

static void write_is_no_overflow(void)
{
	start(0, PMK_EVENT_SW_INCR, UINT32_MAX);
	set_count(0, 0);
	set_count(CYCLES, UINT32_MAX);
	set_count(CYCLES, 0);
	expect("the flags", flags(), 0);
}

static void flag_comes_on_time_from(uint64_t upper_half)
{
	prepare(0, PMK_EVENT_INST_RETIRED, upper_half | (uint32_t)-LOOP);
	count_loop(1, LOOP - 2 * SLACK);
	expect("the flags, just before the wrap", flags(), 0);
	count_loop(1, 2 * SLACK);
	expect("the flags, just after it", flags(), 1);
}

static void flag_comes_on_time(void)
{
	flag_comes_on_time_from(0);
}

static void upper_half_is_no_part_of_period(void)
{
	flag_comes_on_time_from(UPPER_HALF);
}

static void short_counter_has_no_upper_half(void)
{
	overflow(0);
	expect("the counter", count_of(0), 0);
}

static void lp_does_nothing_yet(void)
{
	set_pmcr(PMK_PMCR_LP);
	overflow(0);
	expect("the flags", flags(), 1);
}

static void lp0_overflows_at_32(void)
{
	increment_from(UPPER_HALF | UINT32_MAX);
	expect("the flags", flags(), 1);
	expect("the counter", count_of(0), UPPER_HALF + UINT32_MAX + 1);
}

static void lp1_passes_32(void)
{
	set_pmcr(PMK_PMCR_LP);
	increment_from(UINT32_MAX);
	expect("the flags", flags(), 0);
	expect("the counter", count_of(0), UINT64_C(1) << 32);
}

static void lp1_overflows_at_64(void)
{
	set_pmcr(PMK_PMCR_LP);
	increment_from(UINT64_MAX);
	expect("the flags", flags(), 1);
	expect("the counter", count_of(0), 0);
}

static void count_cycles_from(uint64_t value)
{
	set_count(CYCLES, value - 100);
	count_loop(CYCLES_BIT, LOOP);
}

static void lc0_overflows_at_32(void)
{
	count_cycles_from(UINT32_MAX);
	expect("the flags", flags(), CYCLES_BIT);
}

static void lc0_upper_half_counts(void)
{
	count_cycles_from(UPPER_HALF | UINT32_MAX);
	expect("the flags", flags(), CYCLES_BIT);
	expect("the upper half", count_of(CYCLES) >> 32, (UPPER_HALF >> 32) + 1);
}

static void lc1_passes_32(void)
{
	set_pmcr(PMK_PMCR_LC | PMK_PMCR_C);
	count_cycles_from(UINT32_MAX);
	expect("the flags", flags(), 0);
	if (pmu.features & LONG_CYCLES)
		expect("the upper half", count_of(CYCLES) >> 32, 1);
}

static void lc1_overflows_at_64(void)
{
	set_pmcr(PMK_PMCR_LC);
	count_cycles_from(UINT64_MAX);
	expect("the flags", flags(), CYCLES_BIT);
	expect("the upper half", count_of(CYCLES) >> 32, 0);
}

const struct check overflow_checks[] = {
	COUNTING(KIND_32, wrap_sets_own_flag, EVENTS, "a counter that wraps sets its own flag"),
	CHECK(no_flag_before_wrap, EVENTS, "no flag is set before the wrap"),
	CHECK(flag_is_sticky, EVENTS, "a flag stays set until it is cleared"),
	CHECK(counts_on_after_overflow, EVENTS, "a counter goes on after its wrap"),
	CHECK(write_is_no_overflow, EVENTS, "writing a counter sets no flag"),
	CHECK(flag_comes_on_time, INSTRUCTIONS, "a known loop sets the flag at the wrap"),
	CHECK(short_counter_has_no_upper_half, BEFORE_V3P5 | EVENTS, "a 32-bit counter wraps to 0"),
	CHECK(lp_does_nothing_yet, V3 | BEFORE_V3P5 | EVENTS,
	      "PMCR.LP has no effect before PMUv3p5"),
	CHECK(lp0_overflows_at_32, LONG_EVENTS | EVENTS,
	      "with LP=0 the flag is set at 32 bits, and the upper half counts"),
	CHECK(upper_half_is_no_part_of_period, LONG_EVENTS | INSTRUCTIONS,
	      "with LP=0 the upper half does not move the flag's moment"),
	COUNTING(KIND_64, lp1_passes_32, LONG_EVENTS | EVENTS,
		 "with LP=1 a counter passes 2^32 with no flag"),
	COUNTING(KIND_64, lp1_overflows_at_64, LONG_EVENTS | EVENTS,
		 "with LP=1 the flag is set at 64 bits"),
	COUNTING(KIND_CYCLE, lc0_overflows_at_32, SHORT_CYCLES,
		 "with LC=0 the cycle flag is set at 32 bits"),
	CHECK(lc0_upper_half_counts, SHORT_CYCLES | LONG_CYCLES,
	      "with LC=0 the cycles' upper half counts"),
	COUNTING(KIND_CYCLE, lc1_passes_32, V3, "with LC=1 the cycles pass 2^32 with no flag"),
	COUNTING(KIND_CYCLE, lc1_overflows_at_64, LONG_CYCLES,
		 "with LC=1 the cycle flag is set at 64 bits"),
	END_OF_CHECKS,
};
