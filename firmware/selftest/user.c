/* SPDX-License-Identifier: MIT */
/* Checks of what PMUSERENR lets EL0 do. */
#include "selftest/check.h"

#define EN PMK_PMUSERENR_EN
#define SW PMK_PMUSERENR_SW
#define CR PMK_PMUSERENR_CR
#define ER PMK_PMUSERENR_ER

struct permission {
	const char *read_name, *write_name;
	unsigned int reg, needs;
	uint32_t read,
		write; /* any of these bits allows the access; 0 if there is no such access */
};

#define PERMISSION(name, reg, needs, read, write)                                              \
	{                                                                                      \
		"whether EL0 can read " name, "whether EL0 can write " name, reg, needs, read, \
			write                                                                  \
	}

static const struct permission permissions[] = {
	PERMISSION("PMCR", PMK_PMCR, 0, EN, EN),
	PERMISSION("PMCNTENSET", PMK_PMCNTENSET, 0, EN, EN),
	PERMISSION("PMCNTENCLR", PMK_PMCNTENCLR, 0, EN, EN),
	PERMISSION("PMOVSCLR", PMK_PMOVSCLR, 0, EN, EN),
	PERMISSION("PMOVSSET", PMK_PMOVSSET, PMOVSSET, EN, EN),
	PERMISSION("PMSWINC", PMK_PMSWINC, 0, 0, EN | SW),
	PERMISSION("PMSELR", PMK_PMSELR, 0, EN | ER, EN | ER),
	PERMISSION("PMCEID0", PMK_PMCEID0, PMCEID, EN, 0),
	PERMISSION("PMCCNTR", PMK_PMCCNTR, 0, EN | CR, EN),
	PERMISSION("PMCCFILTR", PMK_PMCCFILTR, V3, EN, EN),
	PERMISSION("PMXEVTYPER", PMK_PMXEVTYPER, COUNTER, EN, EN),
	PERMISSION("PMXEVCNTR", PMK_PMXEVCNTR, COUNTER, EN | ER, EN),
	PERMISSION("PMEVTYPER0", PMK_PMEVTYPER0, V3 | COUNTER, EN, EN),
	PERMISSION("PMEVCNTR0", PMK_PMEVCNTR0, V3 | COUNTER, EN | ER, EN),
};

static void expect_permissions(uint32_t granted, bool writes)
{
	set(PMK_PMUSERENR, granted);
	set(PMK_PMSELR, 0);
	for (size_t i = 0; i < sizeof(permissions) / sizeof(permissions[0]); i++) {
		const struct permission *p = &permissions[i];

		if (why_absent(p->needs))
			continue;
		if (!writes && p->read)
			expect(p->read_name, try_get(0, p->reg, NULL), !!(granted & p->read));
		if (writes && p->write)
			expect(p->write_name, try_set(0, p->reg, 0), !!(granted & p->write));
	}
}

static void expect_all_permissions(uint32_t granted)
{
	expect_permissions(granted, false);
	expect_permissions(granted, true);
}

static void nothing_granted(void)
{
	expect_all_permissions(0);
}

static void en_granted(void)
{
	expect_all_permissions(EN);
}

static void sw_granted(void)
{
	expect_all_permissions(SW);
}

static void cr_granted(void)
{
	expect_all_permissions(CR);
}

static void er_reads(void)
{
	expect_permissions(ER, false);
}

static void er_writes(void)
{
	expect_permissions(ER, true);
}

static void pmuserenr_is_read_only(void)
{
	expect("whether EL0 can read it", try_get(0, PMK_PMUSERENR, NULL), true);
	set(PMK_PMUSERENR, EN);
	expect("whether EL0 can write it", try_set(0, PMK_PMUSERENR, 0), false);
	expect("PMUSERENR", get(PMK_PMUSERENR), EN);
}

static void interrupt_enables_are_closed(void)
{
	set(PMK_PMUSERENR, EN);
	expect("whether EL0 can read PMINTENSET", try_get(0, PMK_PMINTENSET, NULL), false);
	expect("whether EL0 can write PMINTENSET", try_set(0, PMK_PMINTENSET, 1), false);
	expect("whether EL0 can write PMINTENCLR", try_set(0, PMK_PMINTENCLR, 1), false);
}

static void refused_write_does_nothing(void)
{
	set_count(CYCLES, 5);
	try_set(0, PMK_PMCCNTR, 6);
	expect("the cycle counter", count_of(CYCLES), 5);
}

static void el0_sees_the_same_counters(void)
{
	uint64_t value;

	set(PMK_PMUSERENR, EN);
	set_count(CYCLES, 5);
	try_get(0, PMK_PMCCNTR, &value);
	expect("the cycle counter at EL0", value, 5);
	try_set(0, PMK_PMCCNTR, 6);
	expect("the cycle counter, as written at EL0", count_of(CYCLES), 6);
}

const struct check user_checks[] = {
	CHECK(nothing_granted, 0, "with PMUSERENR clear, EL0 is refused"),
	CHECK(en_granted, 0, "PMUSERENR.EN opens every EL0 register"),
	CHECK(sw_granted, V3, "PMUSERENR.SW opens PMSWINC alone"),
	CHECK(cr_granted, V3, "PMUSERENR.CR opens reads of the cycle counter alone"),
	CHECK(er_reads, V3, "PMUSERENR.ER opens reads of event counters and PMSELR alone"),
	CHECK(er_writes, V3, "PMUSERENR.ER opens no write but that of PMSELR"),
	CHECK(pmuserenr_is_read_only, 0, "EL0 may always read PMUSERENR, and never write it"),
	CHECK(interrupt_enables_are_closed, 0, "EL0 never reaches the interrupt enables"),
	CHECK(refused_write_does_nothing, 0, "a refused write changes nothing"),
	CHECK(el0_sees_the_same_counters, 0, "EL0 reads and writes the same counter as EL1"),
	END_OF_CHECKS,
};
