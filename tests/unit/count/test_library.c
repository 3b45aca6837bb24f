/* SPDX-License-Identifier: MIT */
/* The public calls on this machine, whatever it can count: misuse, limits, and no leaks. */
#include "unit.h"

#include "analysis/result_reader.h"
#include "base/file.h"

#include <pmukit/pmukit.h>

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void assert_open_fails(struct pmk_options options, int error)
{
	pmk_counters *counters = (pmk_counters *)&options;

	options.size = options.size ? options.size : sizeof(options);
	assert_int_equal(pmk_open(&counters, "task-clock", &options), error);
	assert_null(counters);
}

UNIT_TEST(bad_options_are_refused)
{
	assert_open_fails((struct pmk_options){ .size = 1 }, -EINVAL);
	assert_open_fails((struct pmk_options){ .flags = 1 << 20 }, -EINVAL);
	assert_open_fails((struct pmk_options){ .cpus = "0" }, -EINVAL);
	assert_open_fails((struct pmk_options){ .target = PMK_TARGET_CPUS, .cpus = "4000" },
			  -ENODEV);
	assert_open_fails((struct pmk_options){ .pid = INT32_MAX }, -ESRCH);
	assert_open_fails((struct pmk_options){ .target = PMK_TARGET_PROCESS, .pid = INT32_MAX },
			  -ESRCH);
	assert_int_equal(pmk_read(NULL, NULL), -EINVAL);
	assert_int_equal(pmk_start(NULL), -EINVAL);
}

UNIT_TEST(options_of_older_and_newer_headers_work)
{
	struct {
		struct pmk_options known;
		uint64_t later;
	} options = { .known.size = sizeof(options) };
	pmk_counters *counters;

	assert_int_equal(pmk_open(&counters, "cycles", &options.known), 0);
	pmk_close(counters);
	options.later = 1;
	assert_int_equal(pmk_open(&counters, "cycles", &options.known), -E2BIG);
	options.known =
		(struct pmk_options){ .size = offsetof(struct pmk_options, pid), .pid = -1 };
	assert_int_equal(pmk_open(&counters, "cycles", &options.known), 0);
	pmk_close(counters);
}

UNIT_TEST(snapshots_must_belong_together)
{
	pmk_snapshot *first, *second, *foreign;
	pmk_counters *counters, *other;
	struct pmk_result *result;

	assert_int_equal(pmk_open(&counters, "task-clock,cycles:u", NULL), 0);
	assert_int_equal(pmk_open(&other, "task-clock", NULL), 0);
	assert_string_equal(pmk_event_name_at(counters, 1), "cycles:u");
	assert_null(pmk_event_name_at(counters, 2));
	assert_int_equal(pmk_snapshot_take(counters, &first), 0);
	assert_int_equal(pmk_snapshot_take(other, &foreign), 0);
	assert_int_equal(pmk_snapshot_take(counters, &second), 0);
	assert_int_equal(pmk_diff(second, first, &result), -EINVAL);
	assert_int_equal(pmk_diff(foreign, second, &result), -EINVAL);
	assert_int_equal(pmk_reset(counters), 0);
	assert_int_equal(pmk_diff(NULL, first, &result), -EINVAL);
	assert_int_equal(pmk_diff(first, second, &result), 0);
	pmk_snapshot_free(first);
	pmk_snapshot_free(second);
	pmk_snapshot_free(foreign);
	pmk_close(counters);
	pmk_close(other);
	assert_string_equal(result->total->events[1]->name, "cycles:u");
	pmk_result_free(result);
}

static uint64_t calls_of(const struct pmk_result *result, const char *name)
{
	for (size_t i = 0; i < result->region_count; i++)
		if (strcmp(result->regions[i]->name, name) == 0)
			return result->regions[i]->calls;
	return UINT64_MAX;
}

static struct pmk_result *take_and_reset(void)
{
	struct pmk_result *result;

	assert_int_equal(pmk_regions_snapshot(&result), 0);
	pmk_regions_reset();
	return result;
}

UNIT_TEST(a_mismatched_end_is_reported_and_spoils_nothing_else)
{
	struct pmk_result *result;

	assert_int_equal(pmk_region_end("stray"), -EINVAL);
	assert_int_equal(pmk_region_begin("outer"), 0);
	assert_int_equal(pmk_region_begin("inner"), 0);
	assert_int_equal(pmk_region_end("typo"), -EINVAL);
	assert_int_equal(pmk_region_end("outer"), -EINVAL);
	assert_int_equal(pmk_region_begin("inner"), 0);
	assert_int_equal(pmk_region_end("inner"), 0);
	result = take_and_reset();
	assert_true(calls_of(result, "outer") == 1 && calls_of(result, "inner") == 1);
	assert_int_equal(result->warning_count, 3);
	assert_non_null(strstr(result->warnings[2], "'outer' ended while 'inner' was open"));
	pmk_result_free(result);
}

UNIT_TEST(past_a_limit_the_ends_still_match)
{
	char too_long[PMK_REGION_MAX_NAME + 2] = "";
	struct pmk_result *result;

	memset(too_long, 'x', PMK_REGION_MAX_NAME + 1);
	assert_int_equal(pmk_region_begin(too_long), -EINVAL);
	assert_int_equal(pmk_region_begin_literal(NULL), -EINVAL);
	assert_int_equal(pmk_region_end(NULL), 0);
	assert_int_equal(pmk_region_end(too_long), 0);
	for (int depth = 0; depth < PMK_REGION_MAX_DEPTH + 5; depth++)
		assert_int_equal(pmk_region_begin("deep"),
				 depth < PMK_REGION_MAX_DEPTH ? 0 : -ENOSPC);
	for (int depth = 0; depth < PMK_REGION_MAX_DEPTH + 5; depth++)
		assert_int_equal(pmk_region_end("deep"), 0);
	result = take_and_reset();
	assert_int_equal(calls_of(result, "deep"), PMK_REGION_MAX_DEPTH);
	assert_int_equal(result->warning_count, 3);
	pmk_result_free(result);
}

static void *leave_one_open(void *unused)
{
	PMK_REGION_BEGIN("say \"hi\"\n\xff");
	PMK_REGION_END("say \"hi\"\n\xff");
	PMK_REGION_BEGIN("unfinished");
	return unused;
}

UNIT_TEST(a_threads_regions_outlive_it_and_survive_json)
{
	struct pmk_result *result, *again;
	pthread_t thread;
	size_t length;
	char *text;
	FILE *stream = open_memstream(&text, &length);

	assert_int_equal(pthread_create(&thread, NULL, leave_one_open, NULL), 0);
	pthread_join(thread, NULL);
	result = take_and_reset();
	assert_int_equal(pmk_result_write_json(result, stream), 0);
	fclose(stream);
	assert_int_equal(pmk_result_parse("text", text, length, &again), 0);
	assert_int_equal(calls_of(again, "say \"hi\"\n\xef\xbf\xbd"), 1);
	assert_non_null(strstr(again->warnings[0], "'unfinished' never ended"));
	pmk_result_free(result);
	pmk_result_free(again);
	free(text);
}

UNIT_TEST(a_stored_result_of_schema_1_opens_whole)
{
	struct pmk_result *result;
	struct pmk_value **events;
	char *text;
	ssize_t length = pmk_read_file(SAMPLES "/stat-v1.json", 1 << 20, &text);

	assert_true(length > 0);
	assert_int_equal(pmk_result_parse("sample", text, length, &result), 0);
	events = result->total->events;
	assert_string_equal(events[0]->unit, "ns");
	assert_in_range(events[1]->count, 32000000, 32500000);
	assert_int_equal(events[1]->core_types[0]->count + events[1]->core_types[1]->count,
			 events[1]->count);
	assert_true(events[2]->status == PMK_PARTIAL && events[2]->coverage < 1);
	assert_string_equal(events[3]->reason_id, "event-absent");
	assert_in_range(result->regions[0]->parts[0]->events[0]->net, 8000000, 8000800);
	assert_int_equal(result->warning_count, 1);
	pmk_result_free(result);
	free(text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bad_options_are_refused),
		cmocka_unit_test(options_of_older_and_newer_headers_work),
		cmocka_unit_test(snapshots_must_belong_together),
		cmocka_unit_test(a_mismatched_end_is_reported_and_spoils_nothing_else),
		cmocka_unit_test(past_a_limit_the_ends_still_match),
		cmocka_unit_test(a_threads_regions_outlive_it_and_survive_json),
		cmocka_unit_test(a_stored_result_of_schema_1_opens_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
