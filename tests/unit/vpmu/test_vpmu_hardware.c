/* SPDX-License-Identifier: MIT */
/* What the random scenarios do not reach in the hardware back end: sharing, and long counts. */
#include "guest.h"
#include "silicon.h"

#define INSTRUCTIONS PMK_EVENT_INST_RETIRED

static const uint16_t events[] = { INSTRUCTIONS, PMK_EVENT_CPU_CYCLES };
static struct silicon cpus[2];
static struct pmk_vpmu first, second;

static struct pmk_vpmu_backend *boot(struct silicon *cpu, enum pmk_vpmu_mode mode)
{
	silicon_boot(cpu, mode, false, events, 2);
	assert_int_equal(pmk_vpmu_hardware_init(&cpu->hardware, &cpu->driver, 1), 0);
	return &cpu->hardware.backend;
}

static void start_guest(struct pmk_vpmu *vpmu, struct pmk_vpmu_backend *backend)
{
	struct pmk_vpmu_config config = { .mode = PMK_VPMU_V3P5, .counters = 4 };

	assert_int_equal(pmk_vpmu_init(vpmu, &config, backend), 0);
	assert_int_equal(pmk_vpmu_load(vpmu, backend), 0);
}

static void run(uint64_t instructions)
{
	pmk_vpmu_soft_add(&silicon_current->events, INSTRUCTIONS, 0, instructions);
}

UNIT_TEST(an_overflow_that_the_host_has_not_yet_taken_follows_its_owner)
{
	struct pmk_vpmu_backend *there = boot(&cpus[1], PMK_VPMU_V3P5);
	struct pmk_vpmu_backend *here = boot(&cpus[0], PMK_VPMU_V3);

	start_guest(&first, here);
	guest_count(&first, 0, INSTRUCTIONS, UINT32_MAX - 9);
	run(25);
	assert_true(pmk_vpmu_irq(&cpus[0].pmu));
	pmk_vpmu_put(&first);
	assert_false(pmk_vpmu_irq(&cpus[0].pmu));

	start_guest(&second, here);
	guest_count(&second, 0, INSTRUCTIONS, 0);
	run(7);
	assert_int_equal(guest_read(&second, PMK_PMOVSSET), 0);
	assert_int_equal(guest_read(&second, PMK_PMEVCNTR(0)), 7);
	assert_false(pmk_vpmu_irq(&second));

	silicon_current = &cpus[1];
	assert_int_equal(pmk_vpmu_load(&first, there), 0);
	run(100);
	assert_true(pmk_vpmu_irq(&first));
	assert_int_equal(guest_read(&first, PMK_PMEVCNTR(0)), PMK_BIT(32) + 115);
}

UNIT_TEST(a_reset_leaves_no_overflow_behind_to_interrupt_the_host)
{
	start_guest(&first, boot(&cpus[0], PMK_VPMU_V3));
	guest_count(&first, 0, INSTRUCTIONS, UINT32_MAX);
	run(1);
	pmk_vpmu_reset(&first);
	assert_false(pmk_vpmu_irq(&cpus[0].pmu));
	assert_int_equal(guest_read(&first, PMK_PMOVSSET), 0);
}

static void lose_power(struct silicon *cpu)
{
	pmk_drv_save(&cpu->driver);
	guest_write(&cpu->pmu, PMK_PMCNTENSET, UINT32_MAX);
	guest_write(&cpu->pmu, PMK_PMINTENSET, UINT32_MAX);
	guest_write(&cpu->pmu, PMK_PMOVSSET, UINT32_MAX);
	pmk_drv_restore(&cpu->driver);
}

UNIT_TEST(a_loss_of_power_leaves_no_overflow_that_nobody_takes)
{
	struct silicon *cpu = &cpus[0];

	start_guest(&first, boot(cpu, PMK_VPMU_V3));
	guest_count(&first, 0, INSTRUCTIONS, 0);
	run(5);
	pmk_vpmu_put(&first);
	lose_power(cpu);
	assert_int_equal(pmk_vpmu_load(&first, &cpu->hardware.backend), 0);
	assert_false(pmk_vpmu_irq(&cpu->pmu));
	run(5);

	/* Given back meanwhile, the counters are quiet before the next load too. */
	pmk_vpmu_hardware_exit(&cpu->hardware);
	lose_power(cpu);
	assert_false(pmk_vpmu_irq(&cpu->pmu));
	assert_int_equal(pmk_vpmu_hardware_init(&cpu->hardware, &cpu->driver, 1), 0);
	assert_int_equal(pmk_vpmu_load(&first, &cpu->hardware.backend), 0);
	run(5);
	assert_int_equal(guest_read(&first, PMK_PMEVCNTR(0)), 15);
	assert_int_equal(guest_read(&first, PMK_PMOVSSET), 0);
}

UNIT_TEST(a_64_bit_count_is_built_from_a_32_bit_counter_and_late_interrupts)
{
	start_guest(&first, boot(&cpus[0], PMK_VPMU_V3));
	guest_write(&first, PMK_PMCR, PMK_PMCR_LP);
	guest_count(&first, 0, INSTRUCTIONS, 0);
	for (int i = 0; i < 10; i++) {
		assert_int_equal(pmk_vpmu_hardware_distance(&cpus[0].hardware), PMK_BIT(31));
		run(4000000000);
		assert_int_equal(pmk_vpmu_hardware_distance(&cpus[0].hardware), 0);
		silicon_take_interrupt(0);
	}
	assert_int_equal(guest_read(&first, PMK_PMEVCNTR(0)), 40000000000);
	assert_false(pmk_vpmu_irq(&first));
}

UNIT_TEST(reads_are_right_while_the_interrupt_is_still_on_its_way)
{
	start_guest(&first, boot(&cpus[0], PMK_VPMU_V3));
	guest_count(&first, 0, INSTRUCTIONS, UINT32_MAX);
	guest_count(&first, 1, PMK_EVENT_CHAIN, 5);
	run(3);
	assert_int_equal(guest_read(&first, PMK_PMEVCNTR(0)), PMK_BIT(32) + 2);
	assert_int_equal(guest_read(&first, PMK_PMEVCNTR(1)), 6);

	guest_count(&first, 2, INSTRUCTIONS, UINT32_MAX);
	run(1);
	assert_int_equal(guest_read(&first, PMK_PMOVSSET), 5);

	/* The carry came while the odd counter was on. */
	guest_write(&first, PMK_PMEVCNTR(0), UINT32_MAX);
	run(1);
	guest_write(&first, PMK_PMCNTENCLR, 2);
	assert_int_equal(guest_read(&first, PMK_PMEVCNTR(1)), 7);
}

UNIT_TEST(a_late_overflow_chains_at_the_level_where_it_was_counted)
{
	start_guest(&first, boot(&cpus[0], PMK_VPMU_V3));
	guest_count(&first, 0, PMK_FILTER_P | INSTRUCTIONS, UINT32_MAX);
	guest_count(&first, 1, PMK_FILTER_P | PMK_EVENT_CHAIN, 0);
	run(1);
	silicon_take_interrupt(1);
	assert_int_equal(guest_read(&first, PMK_PMEVCNTR(1)), 1);
}

UNIT_TEST(an_event_number_too_long_for_the_host_counts_nothing)
{
	start_guest(&first, boot(&cpus[0], PMK_VPMU_V3));
	guest_count(&first, 0, 0x4000 | INSTRUCTIONS, 0);
	run(10);
	assert_int_equal(guest_read(&first, PMK_PMEVCNTR(0)), 0);
}

UNIT_TEST(the_host_gets_its_registers_and_counters_back)
{
	struct pmk_vpmu_backend *backend = boot(&cpus[0], PMK_VPMU_V3);
	struct pmk_drv_event wanted[2] = { { .code = INSTRUCTIONS }, { .code = INSTRUCTIONS } };
	struct pmk_drv_group group;

	assert_int_equal(pmk_drv_set_user_access(&cpus[0].driver, PMK_DRV_USER_READ), 0);
	guest_write(&cpus[0].pmu, PMK_PMSELR, 31);
	start_guest(&first, backend);
	guest_write(&first, PMK_PMUSERENR, 15);
	assert_int_equal(guest_read(&cpus[0].pmu, PMK_PMUSERENR), PMK_PMUSERENR_EN);
	assert_int_equal(pmk_drv_open(&cpus[0].driver, &group, wanted, 2), -PMK_EBUSY);

	pmk_vpmu_hardware_exit(&cpus[0].hardware);
	assert_int_equal(guest_read(&cpus[0].pmu, PMK_PMUSERENR),
			 PMK_PMUSERENR_ER | PMK_PMUSERENR_CR);
	assert_int_equal(guest_read(&cpus[0].pmu, PMK_PMSELR), 31);
	assert_int_equal(pmk_drv_open(&cpus[0].driver, &group, wanted, 2), 0);
}

UNIT_TEST(counters_that_cannot_be_lent_are_refused)
{
	struct pmk_drv_event cycles = { .code = PMK_EVENT_CPU_CYCLES };
	struct silicon *cpu = &cpus[0];
	struct pmk_drv_group group;

	silicon_boot(cpu, PMK_VPMU_V3, false, events, 2);
	assert_int_equal(pmk_vpmu_hardware_init(&cpu->hardware, &cpu->driver, 32), -PMK_ENOSPC);
	assert_int_equal(pmk_drv_open(&cpu->driver, &group, &cycles, 1), 0);
	assert_int_equal(pmk_vpmu_hardware_init(&cpu->hardware, &cpu->driver, 1), -PMK_EBUSY);

	silicon_boot(cpu, PMK_VPMU_V1, true, events, 2);
	assert_int_equal(pmk_vpmu_hardware_init(&cpu->hardware, &cpu->driver, 0), -PMK_EOPNOTSUPP);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_overflow_that_the_host_has_not_yet_taken_follows_its_owner),
		cmocka_unit_test(a_reset_leaves_no_overflow_behind_to_interrupt_the_host),
		cmocka_unit_test(a_loss_of_power_leaves_no_overflow_that_nobody_takes),
		cmocka_unit_test(a_64_bit_count_is_built_from_a_32_bit_counter_and_late_interrupts),
		cmocka_unit_test(reads_are_right_while_the_interrupt_is_still_on_its_way),
		cmocka_unit_test(a_late_overflow_chains_at_the_level_where_it_was_counted),
		cmocka_unit_test(an_event_number_too_long_for_the_host_counts_nothing),
		cmocka_unit_test(the_host_gets_its_registers_and_counters_back),
		cmocka_unit_test(counters_that_cannot_be_lent_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
