/* SPDX-License-Identifier: MIT */
/* Seeded random scenarios, in which the virtual PMU must agree with the reference. */
#include "scenario.h"
#include "silicon.h"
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
	play(&scenario_software_source, 1, 400);
}

/* Whatever the guest does, the host must go on counting on the counters that it kept. */
static struct {
	enum pmk_vpmu_mode mode;
	bool aarch32;
	struct silicon cpu;
	struct pmk_drv_group group;
	struct pmk_drv_event instructions;
	uint64_t expected;
} host;

static struct pmk_vpmu_backend *hardware_start(const uint16_t *events, size_t event_count)
{
	silicon_boot(&host.cpu, host.mode, host.aarch32, events, event_count);
	assert_int_equal(pmk_vpmu_hardware_init(&host.cpu.hardware, &host.cpu.driver, 2), 0);
	host.instructions = (struct pmk_drv_event){ .code = PMK_EVENT_INST_RETIRED };
	host.expected = 0;
	assert_int_equal(pmk_drv_open(&host.cpu.driver, &host.group, &host.instructions, 1), 0);
	pmk_drv_start(&host.group);
	return &host.cpu.hardware.backend;
}

static void hardware_add(uint16_t event, unsigned int el, uint64_t count)
{
	uint64_t distance = pmk_vpmu_hardware_distance(&host.cpu.hardware), total;

	pmk_vpmu_soft_add(&host.cpu.events, event, el, count);
	assert_true(count >= distance || !pmk_vpmu_irq(&host.cpu.pmu));
	silicon_take_interrupt(el);

	host.expected += event == PMK_EVENT_INST_RETIRED ? count : 0;
	assert_int_equal(pmk_drv_read(&host.instructions, &total), PMK_DRV_EXACT);
	assert_int_equal(total, host.expected);
}

static void play_on_hardware(enum pmk_vpmu_mode mode, bool aarch32, uint64_t seed)
{
	static const struct scenario_source source = { hardware_start, hardware_add, NULL };

	host.mode = mode;
	host.aarch32 = aarch32;
	play(&source, seed, 100);
}

UNIT_TEST(hardware_back_end_agrees_on_32_bit_counters)
{
	play_on_hardware(PMK_VPMU_V3P1, false, 2);
}

UNIT_TEST(hardware_back_end_agrees_on_64_bit_counters)
{
	play_on_hardware(PMK_VPMU_V3P5, false, 3);
}

UNIT_TEST(hardware_back_end_agrees_on_an_aarch32_host)
{
	play_on_hardware(PMK_VPMU_V3P5, true, 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(software_back_end_agrees_with_the_reference),
		cmocka_unit_test(hardware_back_end_agrees_on_32_bit_counters),
		cmocka_unit_test(hardware_back_end_agrees_on_64_bit_counters),
		cmocka_unit_test(hardware_back_end_agrees_on_an_aarch32_host),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
