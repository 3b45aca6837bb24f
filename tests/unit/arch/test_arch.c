/* SPDX-License-Identifier: MIT */
/* The architecture's rules, against values of real cores and against stepping one at a time. */
#include "unit.h"

#include "arch/events.h"
#include "arch/filter.h"
#include "arch/overflow.h"
#include "arch/registers.h"

UNIT_TEST(counter_registers_follow_the_encoding_rule)
{
	unsigned int next = 0;

#define CHECK(n)                                                                    \
	assert_int_equal(n, next++);                                                \
	assert_int_equal(PMK_PMEVCNTR(n), PMK_REG(3, 3, 14, 8 + (n) / 8, (n) % 8)); \
	assert_int_equal(PMK_PMEVTYPER(n), PMK_REG(3, 3, 14, 12 + (n) / 8, (n) % 8));
	PMK_FOR_EACH_EVENT_COUNTER(CHECK)
	assert_int_equal(next, PMK_MAX_EVENT_COUNTERS);
	assert_int_equal(PMK_PMEVTYPER(PMK_CYCLE_COUNTER), PMK_PMCCFILTR);
}

UNIT_TEST(id_fields_name_versions)
{
	assert_int_equal(pmk_version_from_pmuver(0), PMK_PMU_NONE);
	assert_int_equal(pmk_version_from_pmuver(1), PMK_PMU_V3);
	assert_int_equal(pmk_version_from_pmuver(6), PMK_PMU_V3P5);
	assert_int_equal(pmk_version_from_pmuver(12), PMK_PMU_V3P9);
	assert_int_equal(pmk_version_from_pmuver(15), PMK_PMU_NONE);
	assert_string_equal(pmk_version_name(pmk_version_from_perfmon(2)), "PMUv2");
	assert_int_equal(pmk_version_to_pmuver(PMK_PMU_V2), 0);
	for (enum pmk_pmu_version version = PMK_PMU_V3; version <= PMK_PMU_V3P9; version++)
		assert_int_equal(pmk_version_from_pmuver(pmk_version_to_pmuver(version)), version);
}

UNIT_TEST(pmceid_lists_both_ranges)
{
	const uint64_t pmceid[2] = { 0x20101 | PMK_BIT(36), PMK_BIT(3) | PMK_BIT(63) };
	unsigned int listed = 0;

	for (uint32_t event = 0; event <= 0xffff; event++)
		listed += pmk_pmceid_lists(pmceid, event);
	assert_int_equal(listed, 6);
	assert_true(pmk_pmceid_lists(pmceid, 0x11) && pmk_pmceid_lists(pmceid, 0x23));
	assert_true(pmk_pmceid_lists(pmceid, 0x4004) && pmk_pmceid_lists(pmceid, 0x403f));
}

UNIT_TEST(a_filter_counts_at_the_levels_it_was_made_for)
{
	assert_false(pmk_filter_counts(0, 2, false));
	assert_true(pmk_filter_counts(PMK_FILTER_P | PMK_FILTER_NSK, 1, false));
	assert_false(pmk_filter_counts(PMK_FILTER_P | PMK_FILTER_NSK, 1, true));
	for (unsigned int levels = 0; levels < 16; levels++) {
		uint32_t filter = pmk_filter_for_levels(levels, 15);

		for (unsigned int el = 0; el < 4; el++) {
			assert_int_equal(pmk_filter_counts(filter, el, false), levels >> el & 1);
			assert_int_equal(pmk_filter_counts(filter, el, true), levels >> el & 1);
		}
		assert_false(pmk_filter_for_levels(levels, 3) & (PMK_FILTER_NSH | PMK_FILTER_M));
	}
}

UNIT_TEST(overflows_agree_with_wide_arithmetic)
{
	uint64_t seed = 1;

	for (int round = 0; round < 10000; round++) {
		uint64_t value = ~(unit_random(&seed) >> round % 64);
		uint64_t events = unit_random(&seed) >> round / 64 % 64;
		unsigned __int128 wide = events;

		assert_int_equal(pmk_overflows(value, events, UINT64_MAX), (wide + value) >> 64);
		assert_int_equal(pmk_overflows(value, events, UINT32_MAX),
				 (wide + (uint32_t)value) >> 32);
		assert_int_equal(pmk_overflows(value, pmk_headroom(value, UINT32_MAX), UINT32_MAX),
				 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counter_registers_follow_the_encoding_rule),
		cmocka_unit_test(id_fields_name_versions),
		cmocka_unit_test(pmceid_lists_both_ranges),
		cmocka_unit_test(a_filter_counts_at_the_levels_it_was_made_for),
		cmocka_unit_test(overflows_agree_with_wide_arithmetic),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
