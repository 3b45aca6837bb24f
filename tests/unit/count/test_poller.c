/* SPDX-License-Identifier: MIT */
/* When a read of a polled group counts as late. */
#include "unit.h"

#include "base/util.h"
#include "count/poller.h"

/* Two reads, with the wall time and the running time from the start of one to the next. */
static unsigned int late_polls(uint64_t wall_ms, uint64_t running_ms)
{
	pmk_counters counters = { 0 };
	struct pmk_group group = { 0 };

	pmk_poller_note_read(&counters, &group, pmk_now_ns() - wall_ms * PMK_NS_PER_MS, 0);
	pmk_poller_note_read(&counters, &group, pmk_now_ns(), running_ms * PMK_NS_PER_MS);
	return counters.late_polls;
}

UNIT_TEST(a_reader_that_is_held_up_after_a_read_is_late)
{
	assert_int_equal(late_polls(108, 108), 1);
}

UNIT_TEST(a_target_that_ran_little_cannot_have_wrapped)
{
	assert_int_equal(late_polls(1000, 107), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_reader_that_is_held_up_after_a_read_is_late),
		cmocka_unit_test(a_target_that_ran_little_cannot_have_wrapped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
