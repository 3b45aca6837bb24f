/* SPDX-License-Identifier: MIT */
/* Print the instructions in each of the driver's fast paths, from its entry to its return. */
#include "arch/filter.h"
#include "common/cpu.h"
#include "common/print.h"
#include "driver/internal.h"

#define METER 0 /* the counter that the driver lends for the measurement */

typedef void (*function)(void);

static struct pmk_drv_cpu cpu;
static struct pmk_drv_sample ring[4];

static void nothing(void)
{
}

/* The functions measured all take two words at most. */
__attribute__((noinline)) static uint32_t time_call(volatile function callee, void *first,
						    void *second)
{
	uint32_t before = pmk_drv_counter_read(METER);

	((void (*)(void *, void *))callee)(first, second);
	return (uint32_t)pmk_drv_counter_read(METER) - before;
}

/* The empty function's one instruction is added back. */
static void report(const char *name, function callee, void *first, void *second)
{
	uint32_t cost = time_call(callee, first, second) - time_call(nothing, NULL, NULL) + 1;

	print("%s: %u\n", name, (unsigned int)cost);
}

static void measure_read(const char *name, uint16_t code, enum pmk_drv_means means)
{
	struct pmk_drv_event event = { .code = code, .means = means };
	struct pmk_drv_group group;
	uint64_t total;

	if (pmk_drv_open(&cpu, &group, &event, 1))
		return;
	pmk_drv_start(&group);
	report(name, (function)pmk_drv_read, &event, &total);
	pmk_drv_close(&group);
}

static void measure_overflow(const char *name, enum pmk_drv_means means)
{
	struct pmk_drv_event event = { .code = PMK_EVENT_SW_INCR, .means = means, .period = 2 };
	struct pmk_drv_group group;
	struct pmk_drv_sample sample;

	if (pmk_drv_open(&cpu, &group, &event, 1))
		return;
	pmk_drv_start(&group);
	pmk_drv_reg_write(PMK_PMSWINC, 1UL << event.counter);
	pmk_drv_reg_write(PMK_PMSWINC, 1UL << event.counter);
	report(name, (function)pmk_drv_handle_interrupt, &cpu, NULL);
	if (!pmk_drv_take_sample(&cpu, &sample))
		print("Bail out! the overflow gave no sample\n");
	pmk_drv_close(&group);
}

static void measure_switch(const char *name)
{
	static struct pmk_drv_event events[2][2];
	static struct pmk_drv_group groups[2];

	for (unsigned int task = 0; task < 2; task++) {
		events[task][0].code = PMK_EVENT_CPU_CYCLES;
		events[task][1].code = PMK_EVENT_INST_RETIRED;
		if (pmk_drv_open_task(&cpu, &groups[task], events[task], 2, task))
			return;
		pmk_drv_start(&groups[task]);
	}
	pmk_drv_switch(&cpu, &groups[0]);
	report(name, (function)pmk_drv_switch, &cpu, &groups[1]);
	pmk_drv_close(&groups[0]);
	pmk_drv_close(&groups[1]);
}

int main(void)
{
	if (pmk_drv_init(&cpu, PMK_DRV_INTERRUPT) || pmk_drv_set_ring(&cpu, ring, 4) ||
	    pmk_drv_lend(&cpu, 1 << METER)) {
		print("Bail out! %s\n", pmk_drv_explain(cpu.fault));
		return 1;
	}
	pmk_drv_counter_set_type(METER, PMK_EVENT_INST_RETIRED |
						pmk_filter_for_levels(15, cpu.info.levels));
	pmk_drv_reg_write(PMK_PMCNTENSET, 1 << METER);

	measure_read("read the cycle counter", PMK_EVENT_CPU_CYCLES, PMK_DRV_BEST);
	measure_read("read a 64-bit counter", PMK_EVENT_INST_RETIRED, PMK_DRV_LONG);
	measure_read("read an extended counter", PMK_EVENT_INST_RETIRED, PMK_DRV_EXTENDED);
	measure_overflow("sample a 64-bit counter", PMK_DRV_LONG);
	measure_overflow("sample an extended counter", PMK_DRV_EXTENDED);
	measure_switch("switch tasks, 2 events each");

	/* The emulator has no CHAIN event, but a pair takes the same path without one. */
	if (!(cpu.features & LONG_EVENTS) && cpu.info.version >= PMK_PMU_V3) {
		cpu.features |= CHAINING;
		measure_read("read a chained pair", PMK_EVENT_INST_RETIRED, PMK_DRV_CHAINED);
		measure_switch("switch tasks, 2 events each, 1 chained");
	}
	return 0;
}
