/* SPDX-License-Identifier: MIT */
/* Totals: past 2^32 by every means, polled, per task, and through a loss of power. */
#include "rig.h"

static struct rig rig, second_rig;
static struct pmk_drv_group group;
static struct pmk_drv_event event;

static void count(const struct way *way, unsigned int options_left_out)
{
	struct model model = way->model;

	model.options &= ~options_left_out;
	event = (struct pmk_drv_event){ .code = way->code, .means = way->means };
	rig_boot(&rig, model);
	rig_open_and_start(&rig, &group, &event, 1);
	assert_int_equal(event.means_used, way->means);
}

UNIT_TEST(every_means_counts_past_32_bits)
{
	for_each_way(way) {
		uint64_t seed = 1, truth = 0;

		count(way, 0);
		machine->skid = 777;
		for (int round = 0; round < 200; round++) {
			uint64_t work = unit_random(&seed) >> (30 + round % 34);

			machine_run(work);
			truth += work;
			assert_int_equal(exact_total(&event), truth);
			pmk_drv_stop(&group);
			machine_run(1000);
			pmk_drv_start(&group);
		}
		assert_true(truth > 8 * WRAP);
	}
}

/* The wrap falls on each of a read's accesses in turn, as does its interrupt. */
UNIT_TEST(a_read_never_tears_nor_disturbs)
{
	for_each_way(way) {
		for (uint64_t before = 0; before < 20; before++) {
			uint64_t start, least, total;

			count(way, 0);
			start = machine->instructions;
			machine_run(WRAP - before);
			machine->access_cost = 1;
			least = machine->instructions - start;
			total = exact_total(&event);
			assert_in_range(total, least, machine->instructions - start);
			machine->access_cost = 0;
			total = exact_total(&event);
			machine_run(5);
			assert_int_equal(exact_total(&event), total + 5);
		}
	}
}

UNIT_TEST(reads_take_nothing_from_the_count)
{
	for_each_way(way) {
		uint64_t start;

		count(way, 0);
		start = machine->instructions;
		pmk_drv_reg_write(PMK_PMSELR, 3);
		machine->access_cost = 1;
		for (int i = 0; i < 10; i++)
			exact_total(&event);
		machine->access_cost = 0;
		assert_int_equal(exact_total(&event), machine->instructions - start);
		assert_int_equal(pmk_drv_reg_read(PMK_PMSELR), 3);
	}
}

UNIT_TEST(polling_on_time_is_exact)
{
	for_each_way(way) {
		uint64_t seed = 2, truth = 0;

		count(way, PMK_DRV_INTERRUPT);
		for (int round = 0; round < 100; round++) {
			uint64_t work = PMK_DRV_POLL_DEADLINE -
					unit_random(&seed) % (round % 2 ? 3 : 1 << 30);

			machine_run(work);
			truth += work;
			assert_int_equal(exact_total(&event), truth);
			pmk_drv_poll(&rig.cpu);
		}
	}
}

UNIT_TEST(a_polled_total_is_right_or_says_so)
{
	uint64_t seed = 3;
	unsigned int wrong = 0;

	for (int round = 0; round < 2000; round++) {
		uint64_t truth = 0, total;

		count(&ways[2], PMK_DRV_INTERRUPT);
		for (int poll = 0; poll < 4; poll++) {
			uint64_t work =
				unit_random(&seed) % 8 * (WRAP / 4) + unit_random(&seed) % 3;
			unsigned int status;

			machine_run(work);
			truth += work;
			status = pmk_drv_read(&event, &total);
			assert_true(total <= truth && (truth - total) % WRAP == 0);
			assert_true(total == truth || status == PMK_DRV_MAY_HAVE_WRAPPED);
			wrong += total != truth;
			pmk_drv_poll(&rig.cpu);
		}
	}
	assert_true(wrong > 100);
}

UNIT_TEST(a_dead_or_late_interrupt_shows)
{
	uint64_t total;

	count(&ways[2], 0);
	machine->handler = NULL;
	machine_run(WRAP / 2 - 1);
	assert_int_equal(exact_total(&event), WRAP / 2 - 1);
	machine_run(WRAP + 100000);
	assert_int_equal(pmk_drv_read(&event, &total), PMK_DRV_MAY_HAVE_WRAPPED);
	pmk_drv_close(&group);
	assert_int_equal(pmk_drv_read(&event, &total), PMK_DRV_MAY_HAVE_WRAPPED);

	count(&ways[2], 0);
	machine->skid = PMK_DRV_INTERRUPT_DEADLINE - 1;
	machine_run(3 * WRAP);
	assert_int_equal(exact_total(&event), 3 * WRAP);
	machine->skid = PMK_DRV_INTERRUPT_DEADLINE;
	machine_run(WRAP);
	assert_int_equal(pmk_drv_read(&event, &total), PMK_DRV_MAY_HAVE_WRAPPED);
}

UNIT_TEST(totals_outlive_a_loss_of_power)
{
	for_each_way(way) {
		count(way, 0);
		assert_int_equal(pmk_drv_set_user_access(&rig.cpu, PMK_DRV_USER_ALL), 0);
		for (uint64_t nap = 1; nap <= 3; nap++) {
			machine->masked = true;
			machine_run(WRAP / 2 + 9); /* an overflow is waiting */
			pmk_drv_save(&rig.cpu);
			pmk_drv_save(&rig.cpu);
			pmk_vpmu_reset(&machine->vpmu);
			pmk_drv_reg_write(PMK_PMCNTENSET, UINT32_MAX);
			pmk_drv_reg_write(PMK_PMINTENSET, UINT32_MAX);
			assert_int_equal(exact_total(&event), nap * (WRAP / 2 + 9));
			pmk_drv_restore(&rig.cpu);
			pmk_drv_restore(&rig.cpu);
		}
		machine->masked = false;
		machine_run(WRAP);
		assert_int_equal(exact_total(&event), 3 * (WRAP / 2 + 9) + WRAP);
		assert_int_equal(pmk_drv_reg_read(PMK_PMUSERENR), 1);
	}
}

/* As when a warm reset clears MDCR_EL3.SPME, and nothing sets it again. */
UNIT_TEST(a_prohibition_after_a_loss_of_power_shows)
{
	uint64_t total;

	count(&ways[2], 0);
	pmk_drv_save(&rig.cpu);
	machine->dead_counters = INT32_MAX;
	pmk_drv_restore(&rig.cpu);
	machine_run(100);
	assert_int_equal(pmk_drv_read(&event, &total), PMK_DRV_PROHIBITED);
}

#define TASKS 3

/* Tasks move at random between two CPUs, each of which is counted as a whole where it can be. */
static void run_tasks(const struct way *way, bool polled)
{
	struct pmk_drv_group groups[TASKS];
	struct pmk_drv_event events[TASKS];
	struct model model = way->model;
	uint64_t seed = 4, truth[TASKS] = { 0 };

	if (polled)
		model.options &= ~PMK_DRV_INTERRUPT;
	rig_boot(&second_rig, model);
	rig_boot(&rig, model);
	for (int task = 0; task < TASKS; task++) {
		events[task] = (struct pmk_drv_event){ .code = way->code, .means = way->means };
		assert_int_equal(pmk_drv_open_task(&rig.cpu, &groups[task], &events[task], 1, task),
				 0);
		pmk_drv_start(&groups[task]);
	}
	for (int slice = 0; slice < 300; slice++) {
		struct rig *on = unit_random(&seed) % 2 ? &rig : &second_rig;
		uint64_t task = unit_random(&seed) % TASKS,
			 work = unit_random(&seed) % PMK_DRV_POLL_DEADLINE;

		machine = &on->machine;
		pmk_drv_switch(&on->cpu, &groups[task]);
		machine_run(work);
		truth[task] += work;
		assert_int_equal(exact_total(&events[task]), truth[task]);
		pmk_drv_switch(&on->cpu, NULL);
		machine_run(1000);
	}
	for (int task = 0; task < TASKS; task++)
		assert_int_equal(exact_total(&events[task]), truth[task]);
}

UNIT_TEST(each_task_has_its_own_total)
{
	for_each_way(way) {
		run_tasks(way, false);
		run_tasks(way, true);
	}
}

UNIT_TEST(tasks_and_the_cpu_share_nothing)
{
	struct pmk_drv_event mine = { INSTRUCTIONS }, whole = { INSTRUCTIONS },
			     third = { INSTRUCTIONS };
	struct pmk_drv_group task, other;
	uint64_t total;

	rig_boot(&second_rig, (struct model){ PMK_VPMU_V3P5, 1, false, 0 });
	rig_boot(&rig, (struct model){ PMK_VPMU_V3P5, 2, false, 0 });
	assert_int_equal(pmk_drv_open_task(&rig.cpu, &task, &mine, 1, 7), 0);
	pmk_drv_start(&task);
	pmk_drv_switch(&rig.cpu, &task);
	rig_open_and_start(&rig, &group, &whole, 1);
	machine_run(10);
	pmk_drv_switch(&rig.cpu, NULL);
	assert_int_equal(pmk_drv_open(&rig.cpu, &other, &third, 1), -PMK_EBUSY);
	machine_run(5);
	assert_int_equal(exact_total(&mine), 10);
	assert_int_equal(exact_total(&whole), 15);

	machine = &second_rig.machine; /* which lacks the task's counter */
	pmk_drv_switch(&second_rig.cpu, &task);
	pmk_drv_switch(&second_rig.cpu, NULL);
	assert_int_equal(pmk_drv_read(&mine, &total), PMK_DRV_DISPLACED);
	assert_int_equal(machine->refusals, 0);

	machine = &rig.machine;
	pmk_drv_switch(&rig.cpu, &task);
	pmk_drv_close(&task);
	pmk_drv_switch(&rig.cpu, &task);
	assert_int_equal(pmk_drv_open(&rig.cpu, &other, &third, 1), 0);
	machine_run(1);
	assert_int_equal(exact_total(&whole), 16);
}

UNIT_TEST(pacing_counters_leave_nothing_behind)
{
	struct pmk_drv_event events[] = { { INSTRUCTIONS }, { INSTRUCTIONS } };
	struct pmk_drv_group other;

	count(&ways[0], 0);
	machine_run(2 * WRAP);
	assert_int_equal(pmk_drv_reg_read(PMK_PMOVSCLR), 3);
	assert_int_equal(pmk_drv_lend(&rig.cpu, 1), 0);
	assert_int_equal(pmk_drv_open(&rig.cpu, &other, events, 2), 0);
	assert_int_equal(events[1].counter, 1);
	assert_int_equal(pmk_drv_reg_read(PMK_PMOVSCLR), 0);
	assert_int_equal(pmk_drv_reg_read(PMK_PMCNTENSET), 1 << event.counter);
	machine_run(100);
	assert_int_equal(exact_total(&events[1]), 0);
}

/* A task that was opened on the first rig takes a turn on the second. */
static unsigned int status_after_a_visit(bool starts_there)
{
	uint64_t total;

	rig_boot(&rig, (struct model){ PMK_VPMU_V3P5, 2, false, 0 });
	event = (struct pmk_drv_event){ INSTRUCTIONS };
	assert_int_equal(pmk_drv_open_task(&rig.cpu, &group, &event, 1, 7), 0);
	if (!starts_there)
		pmk_drv_start(&group);
	machine = &second_rig.machine;
	pmk_drv_switch(&second_rig.cpu, &group);
	pmk_drv_start(&group);
	machine_run(100);
	pmk_drv_switch(&second_rig.cpu, NULL);
	return pmk_drv_read(&event, &total);
}

UNIT_TEST(a_turn_that_was_not_counted_shows)
{
	rig_boot(&second_rig, (struct model){ PMK_VPMU_V3P5, 2, false, 0 });
	assert_int_equal(status_after_a_visit(true), PMK_DRV_EXACT);

	rig_boot(&second_rig, (struct model){ PMK_VPMU_V3P5, 1, false, 0 });
	assert_int_equal(status_after_a_visit(true), PMK_DRV_DISPLACED);

	rig_power_on(&second_rig, (struct model){ PMK_VPMU_V3P5, 2, false, 0 });
	machine->dead_counters = 3;
	assert_int_equal(rig_start_driver(&second_rig, 0), -PMK_EACCES);
	assert_int_equal(status_after_a_visit(false), PMK_DRV_DISPLACED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_means_counts_past_32_bits),
		cmocka_unit_test(a_read_never_tears_nor_disturbs),
		cmocka_unit_test(reads_take_nothing_from_the_count),
		cmocka_unit_test(polling_on_time_is_exact),
		cmocka_unit_test(a_polled_total_is_right_or_says_so),
		cmocka_unit_test(a_dead_or_late_interrupt_shows),
		cmocka_unit_test(totals_outlive_a_loss_of_power),
		cmocka_unit_test(a_prohibition_after_a_loss_of_power_shows),
		cmocka_unit_test(each_task_has_its_own_total),
		cmocka_unit_test(tasks_and_the_cpu_share_nothing),
		cmocka_unit_test(pacing_counters_leave_nothing_behind),
		cmocka_unit_test(a_turn_that_was_not_counted_shows),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
