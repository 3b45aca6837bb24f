/* SPDX-License-Identifier: MIT */
/* The status of a value. */
#include "unit.h"

#include "base/util.h"
#include "count/judge.h"

#define MS PMK_NS_PER_MS

static const struct pmk_verdict no_pmu = { PMK_UNSUPPORTED, "cpus-uncovered", "no PMU" };
static struct pmk_judgement shares[3];

static struct pmk_judgement judge(struct pmk_observation observation,
				  const struct pmk_sighting *sightings, size_t count)
{
	static const struct pmk_event cycles = { .is_cycles = true };
	static struct pmk_arena arena;

	pmk_arena_free(&arena);
	observation.event = observation.event ? observation.event : &cycles;
	observation.sightings = sightings;
	observation.sighting_count = count;
	return pmk_judge(&arena, &observation, shares);
}

UNIT_TEST(only_the_cluster_that_is_short_of_counters_is_scaled)
{
	const struct pmk_sighting sightings[] = {
		{ .is_crowded = true, .raw = 25 * MS, .running_ns = 25 * MS },
		{ .raw = 200 * MS, .running_ns = 50 * MS },
	};
	struct pmk_judgement total =
		judge((struct pmk_observation){ .enabled_ns = 100 * MS }, sightings, 2);

	assert_int_equal(total.verdict.status, PMK_ESTIMATED);
	assert_int_equal(total.count, 250 * MS);
	assert_int_equal(shares[1].verdict.status, PMK_EXACT);
}

UNIT_TEST(counts_that_cannot_be_true)
{
	struct pmk_observation observation = { .enabled_ns = 8 * MS,
					       .progress = PMK_PROGRESS_EVERYWHERE };
	struct pmk_sighting sighting = { .raw = 6442450941, .running_ns = 8 * MS };

	assert_int_equal(judge(observation, &sighting, 1).verdict.status, PMK_IMPLAUSIBLE);
	sighting.raw = 0;
	assert_int_equal(judge(observation, &sighting, 1).verdict.status, PMK_IMPLAUSIBLE);
	observation.progress = PMK_PROGRESS_NOT_OWED;
	assert_int_equal(judge(observation, &sighting, 1).verdict.status, PMK_EXACT);
}

UNIT_TEST(a_flaw_of_the_event_outranks_an_estimate)
{
	const struct pmk_event lowered = { .verdict = { PMK_PARTIAL, "permission",
							"user mode only" } };
	const struct pmk_sighting sighting = { .raw = 10, .running_ns = MS };
	struct pmk_judgement total =
		judge((struct pmk_observation){ &lowered, .enabled_ns = 2 * MS }, &sighting, 1);

	assert_string_equal(total.verdict.reason_id, "permission");
	assert_int_equal(total.count, 20);
}

/* A thread runs one event a nanosecond on clusters that count, wait or cannot see. */
UNIT_TEST(a_value_is_true_or_says_that_it_is_not)
{
	uint64_t seed = 4;
	int seen[PMK_UNSUPPORTED + 1] = { 0 };

	for (int round = 0; round < 20000; round++) {
		struct pmk_sighting sightings[3] = { 0 };
		uint64_t truth = 0, counted = 0, unseen = 0;
		struct pmk_judgement total;

		for (size_t i = 0; i < 3; i++) {
			uint64_t time =
				unit_random(&seed) % 3 ? (1 + unit_random(&seed) % 50) * MS : 0;
			uint64_t kind = unit_random(&seed) % 6;

			sightings[i].absent = kind == 0 ? &no_pmu : NULL;
			sightings[i].is_crowded = kind == 1;
			sightings[i].raw = sightings[i].running_ns = kind == 0	 ? 0
								     : kind == 1 ? time / 2
										 : time;
			truth += time;
			counted += sightings[i].raw;
			unseen += kind == 0 ? time : 0;
		}
		total = judge((struct pmk_observation){ .enabled_ns = truth }, sightings, 3);
		seen[total.verdict.status]++;
		assert_int_equal(total.verdict.status == PMK_EXACT, counted == truth);
		assert_int_equal(total.verdict.status == PMK_EXACT, !total.verdict.reason);
		assert_int_equal(total.count, shares[0].count + shares[1].count + shares[2].count);
		if (total.verdict.status <= PMK_ESTIMATED)
			assert_in_range(total.count + 2, truth, truth + 4);
		else
			assert_int_equal(total.count, counted);
		assert_true(!unseen || total.verdict.status >= PMK_PARTIAL);
	}
	assert_true(seen[PMK_EXACT] && seen[PMK_ESTIMATED] && seen[PMK_PARTIAL] &&
		    seen[PMK_NOT_COUNTED]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_the_cluster_that_is_short_of_counters_is_scaled),
		cmocka_unit_test(counts_that_cannot_be_true),
		cmocka_unit_test(a_flaw_of_the_event_outranks_an_estimate),
		cmocka_unit_test(a_value_is_true_or_says_that_it_is_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
