/* SPDX-License-Identifier: MIT */
/* Checks that counters count what they should, when they should. */
#include "selftest/check.h"

/* An event that nothing here causes: a write to CONTEXTIDR. */
#define QUIET_EVENT 0x0b

#define BELOW_WRAP (UINT32_MAX - 1000)

/* No core retires more than this many instructions in a cycle. */
#define MOST_PER_CYCLE 32

static void increment_adds_one(void)
{
	for_each_counter(n) {
		start(n, PMK_EVENT_SW_INCR, 10);
		for (int i = 0; i < 3; i++)
			set(PMK_PMSWINC, 1U << n);
	}
	for_each_counter(n)
		expect("a counter, from 10, after 3 increments of its own", count_of(n), 13);
}

static void increment_many(void)
{
	for_each_counter(n)
		start(n, PMK_EVENT_SW_INCR, n);
	set(PMK_PMSWINC, INT32_MAX);
	for_each_counter(n)
		expect("counter n, from n", count_of(n), n + 1);
}

static void expect_no_increment(void)
{
	set(PMK_PMSWINC, 1);
	expect("the counter", count_of(0), 0);
}

static void increment_needs_e(void)
{
	start(0, PMK_EVENT_SW_INCR, 0);
	set(PMK_PMCR, 0);
	expect_no_increment();
}

static void increment_needs_event(void)
{
	start(0, QUIET_EVENT, 0);
	expect_no_increment();
}

static uint64_t cycles_of_loop(unsigned long instructions)
{
	uint64_t least = UINT64_MAX;

	/* The least of several, as caches and an emulator's host can only add to it. */
	for (int run = 0; run < 8; run++) {
		uint64_t cycles;

		set_count(CYCLES, 0);
		count_loop(CYCLES_BIT, instructions);
		cycles = count_of(CYCLES);
		least = cycles < least ? cycles : least;
	}
	return least;
}

static void cycles_follow_work(void)
{
	uint64_t once = cycles_of_loop(LOOP);

	expect_between("cycles in a loop", once, LOOP / MOST_PER_CYCLE, UINT64_MAX);
	expect_between("cycles in 8 such loops", cycles_of_loop(8 * LOOP), 2 * once, 32 * once);
}

static void cycles_need_enable(void)
{
	count_loop(CYCLES_BIT, LOOP);
	set_count(CYCLES, 5);
	let_cycles_pass();
	expect("the cycle counter", count_of(CYCLES), 5);
}

static void cycles_need_e(void)
{
	set(PMK_PMCR, 0);
	count_loop(CYCLES_BIT, LOOP);
	expect("the cycle counter", count_of(CYCLES), 0);
}

static void cycles_never_go_back(void)
{
	uint64_t last = 0;

	start(CYCLES, 0, 0);
	for (int i = 0; i < 50; i++) {
		uint64_t now = count_of(CYCLES);

		expect_between("the cycle counter, read again", now, last, UINT64_MAX);
		last = now;
	}
}

static void divider(void)
{
	uint64_t plain = cycles_of_loop(LOOP);

	set_pmcr(PMK_PMCR_D);
	expect_between("the divided count", cycles_of_loop(LOOP), plain / 256, plain / 16);
}

static void divider_ignored_with_lc(void)
{
	uint64_t plain = cycles_of_loop(LOOP);

	set_pmcr(PMK_PMCR_D | PMK_PMCR_LC);
	expect_between("the count", cycles_of_loop(LOOP), plain / 8, plain * 8);
}

static void cycle_event_agrees(void)
{
	uint64_t cycles = 0, events = 0;

	for (int run = 0; run < 8; run++) {
		prepare(0, PMK_EVENT_CPU_CYCLES, 0);
		set_count(CYCLES, 0);
		count_loop(CYCLES_BIT | 1, 8 * LOOP);
		cycles = count_of(CYCLES);
		events = count_of(0);
		if (events - (cycles - cycles / 16) <= cycles / 8)
			break;
	}
	expect_between("CPU_CYCLES", events, cycles - cycles / 16, cycles + cycles / 16);
}

static uint32_t instructions_of_loop(unsigned int counter, unsigned long instructions)
{
	prepare(counter, PMK_EVENT_INST_RETIRED, 0);
	count_loop(1U << counter, instructions);
	return count_of(counter);
}

static void every_counter_counts(void)
{
	for_each_counter(n)
		expect_between("the instructions", instructions_of_loop(n, LOOP), LOOP,
			       LOOP + SLACK);
}

static void count_is_exact(void)
{
	uint32_t counts[2];

	for (volatile unsigned int i = 0; i < 2; i++) /* so that both runs take the same code */
		counts[i] = instructions_of_loop(0, LOOP + i * 1234UL);
	expect("what 1234 more instructions add", counts[1] - counts[0], 1234);
}

static void counters_start_together(void)
{
	prepare(0, PMK_EVENT_INST_RETIRED, 0);
	prepare(1, PMK_EVENT_INST_RETIRED, 0);
	count_loop(3, LOOP);
	expect("the second counter", count_of(1), count_of(0));
}

static void events_need_enable(void)
{
	instructions_of_loop(0, LOOP);
	platform_spin(LOOP);
	count_loop(1, LOOP);
	expect_between("two loops of three", count_of(0), 2 * LOOP, 2 * (LOOP + SLACK));
}

static void events_need_e(void)
{
	start(0, PMK_EVENT_INST_RETIRED, 0);
	platform_spin(LOOP);
	set(PMK_PMCR, 0);
	platform_spin(LOOP);
	expect_between("one loop of two", count_of(0), LOOP, LOOP + SLACK);
}

static void reads_do_not_disturb(void)
{
	start(0, PMK_EVENT_INST_RETIRED, 0);
	for (unsigned int loops = 1; loops <= 4; loops++) {
		platform_spin(LOOP);
		expect_between("the running counter", count_of(0), loops * LOOP,
			       loops * (LOOP + SLACK));
	}
}

static void write_while_running(void)
{
	start(0, PMK_EVENT_INST_RETIRED, 0);
	platform_spin(LOOP);
	set_count(0, 5 * LOOP);
	platform_spin(LOOP);
	expect_between("the counter", count_of(0), 6 * LOOP, 6 * LOOP + SLACK);
}

static void new_event_keeps_count(void)
{
	start(0, PMK_EVENT_INST_RETIRED, 0);
	platform_spin(LOOP);
	set_type(0, pmu.all_levels | PMK_EVENT_SW_INCR);
	platform_spin(LOOP);
	expect_between("the counter", count_of(0), LOOP, LOOP + SLACK);
}

static void counts_through_wrap(void)
{
	prepare(0, PMK_EVENT_INST_RETIRED, BELOW_WRAP);
	count_loop(1, LOOP);
	expect_between("the instructions", (uint32_t)(count_of(0) - BELOW_WRAP), LOOP,
		       LOOP + SLACK);
}

static void counts_past_32_bits(void)
{
	set_pmcr(PMK_PMCR_LP);
	prepare(0, PMK_EVENT_INST_RETIRED, BELOW_WRAP);
	count_loop(1, LOOP);
	expect_between("the instructions", count_of(0) - BELOW_WRAP, LOOP, LOOP + SLACK);
}

const struct check counting_checks[] = {
	COUNTING(KIND_32, increment_adds_one, EVENTS,
		 "a software increment adds one to its counter"),
	CHECK(increment_many, EVENTS,
	      "one write of PMSWINC increments every counter that it names"),
	CHECK(expect_no_increment, EVENTS, "a software increment needs the counter's enable"),
	CHECK(increment_needs_e, EVENTS, "a software increment needs PMCR.E"),
	CHECK(increment_needs_event, EVENTS, "a software increment needs the SW_INCR event"),
	COUNTING(KIND_CYCLE, cycles_follow_work, 0, "the cycle counter grows with the work"),
	CHECK(cycles_need_enable, 0, "the cycle counter stops when disabled"),
	CHECK(cycles_need_e, 0, "the cycle counter needs PMCR.E"),
	COUNTING(KIND_CYCLE, cycles_never_go_back, 0, "the cycle counter never goes back"),
	CHECK(divider, SHORT_CYCLES, "PMCR.D divides the cycles"),
	CHECK(divider_ignored_with_lc, V3, "PMCR.D has no effect with PMCR.LC"),
	COUNTING(KIND_32, cycle_event_agrees, EVENTS, "CPU_CYCLES agrees with the cycle counter"),
	COUNTING(KIND_32, every_counter_counts, INSTRUCTIONS, "every counter counts a known loop"),
	COUNTING(KIND_32, count_is_exact, INSTRUCTIONS,
		 "a longer loop adds exactly its instructions"),
	CHECK(counters_start_together, INSTRUCTIONS | PAIR, "counters enabled together agree"),
	CHECK(events_need_enable, INSTRUCTIONS, "a disabled counter waits, and goes on from there"),
	CHECK(events_need_e, INSTRUCTIONS, "clearing PMCR.E stops an event counter"),
	CHECK(reads_do_not_disturb, INSTRUCTIONS, "a running counter reads its present count"),
	CHECK(write_while_running, INSTRUCTIONS, "a running counter goes on from a value written"),
	CHECK(new_event_keeps_count, INSTRUCTIONS, "changing a counter's event keeps its count"),
	COUNTING(KIND_32, counts_through_wrap, INSTRUCTIONS,
		 "a known loop is counted through a wrap"),
	COUNTING(KIND_64, counts_past_32_bits, INSTRUCTIONS | LONG_EVENTS,
		 "a 64-bit counter counts a known loop past 2^32"),
	END_OF_CHECKS,
};
