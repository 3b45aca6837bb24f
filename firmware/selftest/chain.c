/* SPDX-License-Identifier: MIT */
/* Checks of the CHAIN event. */
#include "arch/filter.h"
#include "selftest/check.h"

#define CHAINED (PAIR | CHAIN)

static void every_pair_carries(void)
{
	for (unsigned int n = 0; n + 1 < pmu.info.event_counters; n += 2) {
		start(n + 1, PMK_EVENT_CHAIN, 7);
		overflow(n);
		set(PMK_PMSWINC, 1U << n);
		expect("the odd counter, from 7", count_of(n + 1), 8);
	}
}

static void even_flag_is_still_set(void)
{
	start(1, PMK_EVENT_CHAIN, 0);
	overflow(0);
	expect("the flags", flags(), 1);
}

static void odd_counter_overflows(void)
{
	start(1, PMK_EVENT_CHAIN, UINT32_MAX);
	overflow(0);
	expect("the flags", flags(), 3);
}

static void expect_no_carry(void)
{
	overflow(0);
	expect("the odd counter", count_of(1), 0);
}

static void needs_enable(void)
{
	prepare(1, PMK_EVENT_CHAIN, 0);
	expect_no_carry();
}

static void needs_event(void)
{
	start(1, PMK_EVENT_SW_INCR, 0);
	expect_no_carry();
}

static void needs_own_filter(void)
{
	unsigned int other_levels = 15 & ~(1U << pmu.info.level);

	start(1, PMK_EVENT_CHAIN, 0);
	set_type(1, pmk_filter_for_levels(other_levels, pmu.info.levels) | PMK_EVENT_CHAIN);
	expect_no_carry();
}

static void needs_lp0(void)
{
	set_pmcr(PMK_PMCR_LP);
	start(1, PMK_EVENT_CHAIN, 0);
	expect_no_carry();
	start(0, PMK_EVENT_SW_INCR, UINT64_MAX);
	set(PMK_PMSWINC, 1);
	expect("the odd counter, after a wrap at 64 bits", count_of(1), 0);
}

static void even_counters_never_chain(void)
{
	for (unsigned int n = 0; n < pmu.info.event_counters; n += 2)
		start(n, PMK_EVENT_CHAIN, 0);
	overflow(1);
	for (unsigned int n = 0; n < pmu.info.event_counters; n += 2)
		expect("an even counter", count_of(n), 0);
}

static void pair_counts_loop(void)
{
	uint64_t from = UINT32_MAX - 1000, to;

	prepare(0, PMK_EVENT_INST_RETIRED, from);
	prepare(1, PMK_EVENT_CHAIN, 0);
	count_loop(3, LOOP);
	to = count_of(1) << 32 | (uint32_t)count_of(0);
	expect_between("the instructions", to - from, LOOP, LOOP + SLACK);
}

static void carry_shows_while_running(void)
{
	start(1, PMK_EVENT_CHAIN, 0);
	start(0, PMK_EVENT_INST_RETIRED, (uint32_t)-SLACK);
	platform_spin(2 * SLACK);
	expect("the odd counter", count_of(1), 1);
}

const struct check chain_checks[] = {
	COUNTING(KIND_CHAINED, every_pair_carries, CHAINED,
		 "CHAIN counts each wrap of the even counter"),
	CHECK(even_flag_is_still_set, CHAINED, "CHAIN leaves the even counter its flag"),
	COUNTING(KIND_CHAINED, odd_counter_overflows, CHAINED, "CHAIN can wrap the odd counter"),
	CHECK(needs_enable, CHAINED, "CHAIN needs the odd counter's enable"),
	CHECK(needs_event, CHAINED, "no carry reaches a counter without the CHAIN event"),
	CHECK(needs_own_filter, CHAINED, "CHAIN obeys the odd counter's own filter"),
	CHECK(needs_lp0, CHAINED | LONG_EVENTS, "with LP=1 no carry reaches the odd counter"),
	CHECK(even_counters_never_chain, CHAINED, "CHAIN counts nothing on an even counter"),
	COUNTING(KIND_CHAINED, pair_counts_loop, CHAINED | INSTRUCTIONS,
		 "a CHAIN pair counts a known loop past 2^32"),
	COUNTING(KIND_CHAINED, carry_shows_while_running, CHAINED | INSTRUCTIONS,
		 "a running CHAIN pair shows its carry at once"),
	END_OF_CHECKS,
};
