/* SPDX-License-Identifier: MIT */
/* Checks of the interrupt's level, as the interrupt controller sees it. */
#include "common/board.h"
#include "selftest/check.h"

/* Instructions in which a change may travel to the controller. */
#define LATENCY 4000

void expect_line(const char *what, bool high)
{
	platform_spin(LATENCY);
	expect(what, board_irq_is_pending(pmu.line), high);
}

static void line_exists(void)
{
	expect("lines that follow the PMU up and down", pmu.line >= 0, 1);
}

static void raise_by_counter_0(void)
{
	set(PMK_PMINTENSET, 1);
	overflow(0);
	expect_line("the line, with a flag and its enable", true);
}

static void every_counter_raises(void)
{
	for_each_counter(n) {
		set(PMK_PMINTENSET, 1U << n);
		expect_line("the line, before the wrap", false);
		overflow(n);
		expect_line("the line, after the wrap", true);
		set(PMK_PMOVSCLR, 1U << n);
	}
}

static void needs_own_enable(void)
{
	set(PMK_PMINTENSET, pmu.counters & ~1U);
	overflow(0);
	expect_line("the line", false);
}

static void enable_moves_line(void)
{
	overflow(0);
	set(PMK_PMINTENSET, 1);
	expect_line("the line, once enabled", true);
	set(PMK_PMINTENCLR, 1);
	expect_line("the line, once disabled", false);
}

static void flag_lowers_line(void)
{
	raise_by_counter_0();
	set(PMK_PMOVSCLR, 1);
	expect_line("the line, with the flag cleared", false);
}

static void any_flag_holds_line(void)
{
	raise_by_counter_0();
	set(PMK_PMINTENSET, 2);
	overflow(1);
	set(PMK_PMOVSCLR, 1);
	expect_line("the line, with one flag of two cleared", true);
}

static void needs_e(void)
{
	overflow(0);
	set(PMK_PMCR, 0);
	set(PMK_PMINTENSET, 1);
	expect_line("the line", false);
}

static void e_moves_line(void)
{
	raise_by_counter_0();
	set(PMK_PMCR, 0);
	expect_line("the line, with E cleared", false);
	set_pmcr(0);
	expect_line("the line, with E set again", true);
}

static void counter_enable_is_no_part(void)
{
	raise_by_counter_0();
	set(PMK_PMCNTENCLR, 1);
	expect_line("the line, with the counter disabled", true);
	set(PMK_PMINTENCLR, 1);
	set(PMK_PMINTENSET, 1);
	expect_line("the line, enabled again", true);
}

static void pmovsset_raises(void)
{
	set(PMK_PMINTENSET, CYCLES_BIT);
	set(PMK_PMOVSSET, CYCLES_BIT);
	expect_line("the line", true);
}

static void long_counter_raises(void)
{
	set_pmcr(PMK_PMCR_LP);
	set(PMK_PMINTENSET, 1);
	overflow(0);
	expect_line("the line, at 2^32", false);
	set_count(0, UINT64_MAX);
	set(PMK_PMSWINC, 1);
	expect_line("the line, at 2^64", true);
}

static void event_overflow_is_prompt(void)
{
	set(PMK_PMINTENSET, 1);
	start(0, PMK_EVENT_INST_RETIRED, (uint32_t)-LOOP);
	platform_spin(LOOP - 2 * LATENCY);
	expect_line("the line, before the overflow", false);
	platform_spin(LATENCY);
	expect_line("the line, 4000 instructions after the overflow", true);
}

static volatile unsigned int interrupts;

static void clear_at_third_interrupt(uintptr_t pc __attribute__((unused)))
{
	int id = board_irq_acknowledge();

	if (id < 0)
		return;
	if (++interrupts >= 3) {
		set(PMK_PMOVSCLR, 1);
		platform_spin(LATENCY);
	}
	if (interrupts >= 10)
		board_irq_set_enabled(id, false);
	board_irq_end(id);
}

static void interrupt_repeats(void)
{
	interrupts = 0;
	raise_by_counter_0();
	board_irq_set_enabled(pmu.line, true);
	platform_take_interrupts(clear_at_third_interrupt);
	platform_spin(LOOP);
	platform_take_interrupts(NULL);
	board_irq_set_enabled(pmu.line, false);
	expect("interrupts, when the third clears the flag", interrupts, 3);
}

const struct check interrupt_checks[] = {
	CHECK(line_exists, 0, "the PMU raises a line of the interrupt controller"),
	CHECK(every_counter_raises, LINE | EVENTS, "each counter's flag raises the line"),
	CHECK(needs_own_enable, LINE | EVENTS, "a flag needs its own interrupt enable"),
	CHECK(enable_moves_line, LINE | EVENTS, "the line follows the interrupt enable"),
	CHECK(flag_lowers_line, LINE | EVENTS, "clearing the flag lowers the line"),
	CHECK(any_flag_holds_line, LINE | PAIR, "the line stays high while any flag is left"),
	CHECK(needs_e, LINE | EVENTS, "the line stays low without PMCR.E"),
	CHECK(e_moves_line, LINE | EVENTS, "the line follows a write of PMCR.E"),
	CHECK(counter_enable_is_no_part, LINE | EVENTS, "the line ignores the counter's enable"),
	CHECK(pmovsset_raises, LINE | PMOVSSET, "PMOVSSET raises the line"),
	CHECK(interrupt_repeats, LINE | EVENTS, "the interrupt repeats until the flag is cleared"),
	SAMPLING(KIND_64, long_counter_raises, LINE | EVENTS | LONG_EVENTS,
		 "with LP=1 the line rises at 64 bits, and not at 32"),
	SAMPLING(KIND_32, event_overflow_is_prompt, LINE | INSTRUCTIONS,
		 "an event counter's overflow raises the interrupt with no further PMU access"),
	END_OF_CHECKS,
};
