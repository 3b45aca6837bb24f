/* SPDX-License-Identifier: MIT */
/* Seeded random scenarios, in which the virtual PMU must agree with the reference. */
#include "scenario.h"
#include "unit.h"

static void play(const struct scenario_source *source, uint64_t seed, int scenarios)
{
	scenario_reach = (struct scenario_reach){ 0 };
	for (int i = 0; i < scenarios; i++) {
		uint64_t bytes[512];

		for (size_t word = 0; word < 512; word++)
			bytes[word] = unit_random(&seed);
		scenario_play(source, (const uint8_t *)bytes, sizeof(bytes));
	}
	assert_true(scenario_reach.reads > 100UL * scenarios);
	assert_true(scenario_reach.refusals > 100UL * scenarios);
	assert_true(scenario_reach.interrupts > 5UL * scenarios);
	assert_true(scenario_reach.migrations > 2UL * scenarios);
}

UNIT_TEST(software_back_end_agrees_with_the_reference)
{
	play(&scenario_software_source, 1, 600);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(software_back_end_agrees_with_the_reference),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
