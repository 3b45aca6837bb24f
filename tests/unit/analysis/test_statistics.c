/* SPDX-License-Identifier: MIT */
/* The statistics, against printed tables and against their own promise. */
#include "unit.h"

#include "analysis/statistics.h"

#include <math.h>

#define SUMMARY(...) \
	summarize((double[]){ __VA_ARGS__ }, sizeof((double[]){ __VA_ARGS__ }) / sizeof(double))

static struct change change_of(struct summary before, struct summary after)
{
	return estimate_change(&before, &after, 0.95);
}

UNIT_TEST(t_agrees_with_the_tables)
{
	assert_float_equal(student_t(0.95, 1), 12.706, 0.001);
	assert_float_equal(student_t(0.95, 2), 4.303, 0.001);
	assert_float_equal(student_t(0.95, 9), 2.262, 0.001);
	assert_float_equal(student_t(0.99, 10), 3.169, 0.001);
	assert_float_equal(student_t(0.95, 1000), 1.962, 0.001);
}

UNIT_TEST(outliers_are_counted_and_kept)
{
	struct summary summary = SUMMARY(10, 11, 9, 10, 60);

	assert_float_equal(summary.mean, 20, 1e-9);
	assert_float_equal(summary.deviation, sqrt(2002.0 / 4), 1e-6);
	assert_float_equal(summary.median, 10, 0);
	assert_int_equal(summary.outliers, 1);
	assert_int_equal(SUMMARY(1e6, 1e6, 1e6, 1e6, 1e6 + 1).outliers, 0);
}

UNIT_TEST(exact_counts_need_no_noise_to_differ)
{
	struct change change = change_of(SUMMARY(1000, 1000), SUMMARY(1010, 1010));

	assert_int_equal(change.verdict, VERDICT_MORE);
	assert_true(change.low == 1 && change.high == 1);
	assert_int_equal(change_of(SUMMARY(7, 7, 7), SUMMARY(7, 7)).verdict, VERDICT_SAME);
	assert_int_equal(change_of(SUMMARY(7), SUMMARY(8, 8)).verdict, VERDICT_UNTESTED);
	assert_true(isinf(change_of(SUMMARY(0, 0), SUMMARY(1, 1)).percent));
	assert_true(change_of(SUMMARY(0, 0), SUMMARY(0, 0)).percent == 0);
}

UNIT_TEST(a_noisy_baseline_neither_hides_a_rise_nor_proves_a_fall)
{
	struct change rise = change_of(SUMMARY(100, 120), SUMMARY(1000, 1001));
	struct change fall = change_of(SUMMARY(10, 1000, 20), SUMMARY(9, 9, 9));

	assert_int_equal(rise.verdict, VERDICT_MORE);
	assert_int_equal(fall.verdict, VERDICT_SAME);
	assert_false(rise.has_interval || fall.has_interval);

	/* The baseline is 100 +- 12.706, and 200 is over it by 77.45% to 129.11%. */
	rise = change_of(SUMMARY(99, 101), SUMMARY(200, 200));
	assert_float_equal(rise.low, 77.45, 0.01);
	assert_float_equal(rise.high, 129.11, 0.01);
}

static struct summary noisy(uint64_t *seed, double mean, double deviation, size_t runs)
{
	double values[16];

	for (size_t i = 0; i < runs; i++) {
		double normal = -6;

		for (int j = 0; j < 12; j++)
			normal += (double)unit_random(seed) / 0x1p64;
		values[i] = mean + deviation * normal;
	}
	return summarize(values, runs);
}

UNIT_TEST(the_interval_holds_the_truth_nineteen_times_in_twenty)
{
	unsigned int covered = 0, false_alarms = 0;
	uint64_t seed = 1;

	for (int round = 0; round < 2000; round++) {
		struct summary before = noisy(&seed, 100, 3, 10);
		struct change change = change_of(before, noisy(&seed, 150, 1, 6));

		covered += change.low <= 50 && 50 <= change.high;
		false_alarms += change_of(before, noisy(&seed, 100, 6, 8)).verdict != VERDICT_SAME;
	}
	assert_in_range(covered, 1870, 1940);
	assert_in_range(false_alarms, 60, 130);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(t_agrees_with_the_tables),
		cmocka_unit_test(outliers_are_counted_and_kept),
		cmocka_unit_test(exact_counts_need_no_noise_to_differ),
		cmocka_unit_test(a_noisy_baseline_neither_hides_a_rise_nor_proves_a_fall),
		cmocka_unit_test(the_interval_holds_the_truth_nineteen_times_in_twenty),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
