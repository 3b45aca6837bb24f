/* SPDX-License-Identifier: MIT */
/* Checks of where counters count: their own filters, and the controls of EL2 and EL3. */
#include "selftest/check.h"

#define P PMK_FILTER_P
#define U PMK_FILTER_U

static void expect_increment(const char *what, unsigned int level, uint32_t filter, bool counted)
{
	set(PMK_PMUSERENR, PMK_PMUSERENR_EN);
	start(0, PMK_EVENT_SW_INCR, 0);
	set_type(0, filter | PMK_EVENT_SW_INCR);
	expect("whether PMSWINC can be written", try_set(level, PMK_PMSWINC, 1), true);
	expect(what, count_of(0), counted);
}

static void expect_increments(uint32_t filter, bool at_el0, bool at_el1)
{
	expect_increment("increments counted at EL0", 0, filter, at_el0);
	expect_increment("increments counted at EL1", 1, filter, at_el1);
}

static void no_filter(void)
{
	expect_increments(0, true, true);
}

static void filter_u(void)
{
	expect_increments(U, false, true);
}

static void filter_p(void)
{
	expect_increments(P, true, false);
	expect_increments(P | U, false, false);
}

static void non_secure_filters(void)
{
	expect_increments(PMK_FILTER_NSU, false, true);
	expect_increments(PMK_FILTER_NSK, true, false);
	expect_increments(P | U | PMK_FILTER_NSU | PMK_FILTER_NSK, true, true);
}

static void spin(void *loops)
{
	platform_spin(*(unsigned int *)loops * LOOP);
}

static void spin_at(unsigned int level, unsigned int loops)
{
	platform_call_at(level, spin, &loops);
}

/* What a counter sees of one loop at EL0 and two at EL1. */
static uint64_t count_both_levels(unsigned int counter, uint32_t type)
{
	start(counter, 0, 0);
	set_type(counter, type);
	set_count(counter, 0);
	spin_at(0, 1);
	spin_at(1, 2);
	return count_of(counter);
}

static void instructions_at_el0(void)
{
	expect_between("the instructions", count_both_levels(0, P | PMK_EVENT_INST_RETIRED), LOOP,
		       LOOP + SLACK);
}

static void instructions_at_el1(void)
{
	expect_between("the instructions", count_both_levels(0, U | PMK_EVENT_INST_RETIRED),
		       2 * LOOP, 2 * LOOP + 4 * SLACK);
}

static void cycles_are_filtered(void)
{
	expect("cycles, with P and U", count_both_levels(CYCLES, P | U), 0);
	set_type(CYCLES, P);
	spin_at(1, 1);
	expect("cycles at EL1, with P", count_of(CYCLES), 0);
	spin_at(0, 1);
	expect_between("cycles at EL0, with P", count_of(CYCLES), 1, UINT64_MAX);
}

static void filter_nsh(void)
{
	expect_increment("increments counted without NSH", 2, 0, false);
	expect_increment("increments counted with NSH", 2, P | U | PMK_FILTER_NSH, true);
}

static void filter_m(void)
{
	expect_increment("increments counted with neither", 3, 0, true);
	expect_increment("increments counted with M", 3, PMK_FILTER_M, false);
	expect_increment("increments counted with P", 3, P, false);
	expect_increment("increments counted with both", 3, P | PMK_FILTER_M, true);
}

/* Run part of a check with some bits of MDCR_EL2 or MDCR_EL3 changed. */
static void with_control(unsigned int reg, uint64_t cleared, uint64_t added, void (*part)(void))
{
	uint64_t saved = get(reg);

	set(reg, (saved & ~cleared) | added);
	part();
	set(PMK_PMINTENCLR, pmu.counters);
	set(reg, saved);
}

/* Counter 0 stays with EL1; the others become EL2's. */
static void with_partition(uint64_t hpme, void (*part)(void))
{
	with_control(PMK_MDCR_EL2, PMK_MDCR_EL2_HPMN | PMK_MDCR_EL2_HPME | PMK_MDCR_EL2_HLP,
		     1 | hpme, part);
}

static void increment_both(void)
{
	start(0, PMK_EVENT_SW_INCR, 0);
	start(1, PMK_EVENT_SW_INCR, 0);
	set(PMK_PMSWINC, 3);
}

static void only_el1s_counts(void)
{
	increment_both();
	expect("EL1's counter, with E", count_of(0), 1);
	expect("EL2's counter, without HPME", count_of(1), 0);
}

static void only_el2s_counts(void)
{
	set(PMK_PMCR, 0);
	increment_both();
	expect("EL1's counter, without E", count_of(0), 0);
	expect("EL2's counter, with HPME", count_of(1), 1);
}

static void hpme(void)
{
	with_partition(0, only_el1s_counts);
	with_partition(PMK_MDCR_EL2_HPME, only_el2s_counts);
}

static void el1_sees_one_counter(void)
{
	uint64_t pmcr;

	try_get(1, PMK_PMCR, &pmcr);
	expect("PMCR.N at EL1", PMK_PMCR_N(pmcr), 1);
}

static void hpmn_is_n(void)
{
	with_partition(0, el1_sees_one_counter);
}

static void p_at_el1_spares_el2s(void)
{
	set_count(1, 5);
	try_set(1, PMK_PMCR, PMK_PMCR_P);
	expect("EL2's counter", count_of(1), 5);
}

static void p_at_el1(void)
{
	with_partition(0, p_at_el1_spares_el2s);
}

static void p_zeroes_el2s(void)
{
	set_count(1, 5);
	set_pmcr(PMK_PMCR_P);
	expect("EL2's counter", count_of(1), 0);
}

static void p_at_el2(void)
{
	with_partition(0, p_zeroes_el2s);
}

static void el2s_counter_interrupts(void)
{
	set(PMK_PMCR, 0);
	set(PMK_PMINTENSET, 2);
	overflow(1);
	expect_line("the line, with HPME and without E", true);
}

static void hpme_gates_interrupt(void)
{
	with_partition(PMK_MDCR_EL2_HPME, el2s_counter_interrupts);
}

static void no_events_here(void)
{
	expect_increment("increments counted", pmu.info.level, pmu.all_levels, false);
}

static void no_cycles_here(void)
{
	count_loop(CYCLES_BIT, LOOP);
	expect("the cycle counter", count_of(CYCLES), 0);
}

static void cycles_stop_only_with_dp(void)
{
	no_events_here();
	count_loop(CYCLES_BIT, LOOP);
	expect_between("the cycle counter, without DP", count_of(CYCLES), 1, UINT64_MAX);
	set_pmcr(PMK_PMCR_DP | PMK_PMCR_C);
	no_cycles_here();
}

static void hpmd(void)
{
	with_control(PMK_MDCR_EL2, 0, PMK_MDCR_EL2_HPMD, cycles_stop_only_with_dp);
}

static void hccd(void)
{
	with_control(PMK_MDCR_EL2, 0, PMK_MDCR_EL2_HCCD, no_cycles_here);
}

static void sccd(void)
{
	with_control(PMK_MDCR_EL3, 0, PMK_MDCR_EL3_SCCD, no_cycles_here);
}

/* Before Armv8.2, an external debug signal may override SPME; so only later PMUs are held to it. */
static void spme(void)
{
	with_control(PMK_MDCR_EL3, PMK_MDCR_EL3_SPME, 0, cycles_stop_only_with_dp);
}

const struct check filter_checks[] = {
	CHECK(no_filter, EVENTS, "with no filter, EL0 and EL1 are counted"),
	CHECK(filter_u, V2 | EVENTS, "the U bit leaves out EL0 alone"),
	CHECK(filter_p, V2 | EVENTS, "the P bit leaves out EL1 alone"),
	CHECK(non_secure_filters, NON_SECURE_WITH_EL3 | EVENTS, "NSU and NSK invert U and P"),
	CHECK(instructions_at_el0, V2 | INSTRUCTIONS, "a known loop is counted at EL0 alone"),
	CHECK(instructions_at_el1, V2 | INSTRUCTIONS, "a known loop is counted at EL1 alone"),
	CHECK(cycles_are_filtered, V2, "the cycle counter obeys its filter"),
	CHECK(filter_nsh, AT_EL2 | EVENTS, "EL2 is counted only with NSH"),
	CHECK(filter_m, AT_EL3 | EVENTS, "EL3 is counted when M equals P"),
	CHECK(hpme, AT_EL2 | PAIR, "counters from HPMN up obey HPME, and the others PMCR.E"),
	CHECK(hpmn_is_n, AT_EL2 | PAIR, "EL1 reads HPMN as PMCR.N"),
	CHECK(p_at_el1, AT_EL2 | PAIR, "PMCR.P at EL1 spares the counters from HPMN up"),
	CHECK(p_at_el2, AT_EL2 | PAIR, "PMCR.P at EL2 zeroes the counters from HPMN up"),
	CHECK(hpme_gates_interrupt, AT_EL2 | PAIR | LINE,
	      "HPME enables the interrupt of EL2's counters"),
	CHECK(hpmd, AT_EL2 | V3P1 | EVENTS,
	      "HPMD stops events at EL2, and cycles only with PMCR.DP"),
	CHECK(hccd, AT_EL2 | V3P5, "HCCD stops cycles at EL2"),
	CHECK(spme, AT_EL3 | V3P5 | EVENTS,
	      "without SPME events stop, and cycles only with PMCR.DP"),
	CHECK(sccd, AT_EL3 | V3P5, "SCCD stops cycles in Secure state"),
	END_OF_CHECKS,
};
