/* SPDX-License-Identifier: MIT */
/* The times of cgroups, and the running totals of nested ones. */
#include "unit.h"

#include "cli/stat_series.h"
#include "count/cgroups.h"

#define MS UINT64_C(1000000)

UNIT_TEST(test_times_are_mended_by_the_clock)
{
	static const struct {
		struct pmk_reading event, clock; /* in ms */
		uint64_t enabled_ms, running_ms;
		bool is_timed;
	} cases[] = {
		{ { 1, 80, 80 }, { 80, 80, 80 }, 80, 80, true },    /* all is well */
		{ { 1, 80, 20 }, { 80, 80, 80 }, 80, 20, true },    /* multiplexed */
		{ { 0, 80, 0 }, { 80, 80, 80 }, 80, 0, true },	    /* starved */
		{ { 1, 80, 20 }, { 70, 80, 80 }, 80, 20, true },    /* many short turns */
		{ { 0, 500, 0 }, { 0, 500, 0 }, 0, 0, true },	    /* timed while asleep */
		{ { 1, 500, 20 }, { 80, 500, 80 }, 80, 20, true },  /* and multiplexed */
		{ { 1, 0, 0 }, { 80, 400, 400 }, 80, 80, false },   /* never timed */
		{ { 1, 60, 30 }, { 80, 60, 60 }, 80, 40, true },    /* timed late */
		{ { 1, 400, 400 }, { 80, 80, 80 }, 80, 80, false }, /* a leap */
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		struct pmk_reading event = { cases[i].event.value, cases[i].event.enabled_ns * MS,
					     cases[i].event.running_ns * MS };
		struct pmk_reading clock = { cases[i].clock.value * MS,
					     cases[i].clock.enabled_ns * MS,
					     cases[i].clock.running_ns * MS };

		assert_int_equal(pmk_mend_cgroup_times(&event, clock), cases[i].is_timed);
		assert_int_equal(event.enabled_ns, cases[i].enabled_ms * MS);
		assert_int_equal(event.running_ns, cases[i].running_ms * MS);
	}
}

static uint64_t sum_of(const struct cli_series *series)
{
	return series->totals[PMK_EXACT] + series->totals[PMK_ESTIMATED] +
	       series->totals[PMK_PARTIAL];
}

/* Three cgroups, each inside the one before, with noisy counts and any status for the inner two. */
UNIT_TEST(test_nested_totals_never_decrease_and_add_up_to_the_outermost)
{
	static const char *const keys[] = { "/a", "/a/b", "/a/b/c" };
	struct cli_series_set set = { 0 };
	struct pmk_value values[3] = { 0 };
	struct cli_reading readings[3];
	uint64_t outermost = 0, before[3];
	uint64_t seed = 1;

	for (int interval = 0; interval < 10000; interval++) {
		uint64_t sum = 0, owed = 0;

		for (size_t i = 0; i < 3; i++) {
			values[i].status =
				unit_random(&seed) % (i ? PMK_UNSUPPORTED : PMK_IMPLAUSIBLE);
			values[i].count = unit_random(&seed) % 1000;
			readings[i] =
				(struct cli_reading){ cli_series_of(&set, keys[i]), &values[i],
						      i ? &readings[i - 1] : NULL };
			before[i] = sum_of(readings[i].series);
		}
		cli_series_add(readings, 3);
		outermost += values[0].count;
		for (size_t i = 0; i < 3; i++) {
			assert_true(sum_of(readings[i].series) >= before[i]);
			sum += sum_of(readings[i].series);
			owed += readings[i].series->owed;
		}
		assert_int_equal(sum, outermost + owed);
	}
	cli_series_free(&set);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_times_are_mended_by_the_clock),
		cmocka_unit_test(test_nested_totals_never_decrease_and_add_up_to_the_outermost),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
