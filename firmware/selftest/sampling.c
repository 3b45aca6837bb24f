/* SPDX-License-Identifier: MIT */
/* Checks that each kind of counter interrupts a loop once a period, as a profiler needs. */
#include "common/board.h"
#include "selftest/check.h"

#define PERIOD 100000UL
#define SAMPLES 8

/* How many loops to wait for cycles' samples: their pace is unknown, but this is ample. */
#define PATIENCE 2000

static struct {
	unsigned int counter;
	uint32_t counters, flag;
	bool chained;
	uint64_t width; /* a mask of the bits that count towards the overflow */
	volatile unsigned int interrupts, samples;
} sampler;

static void load(uint64_t value)
{
	if (sampler.chained)
		set_count(1, value >> 32);
	set_count(sampler.counter, value & sampler.width);
}

static void take_sample(uintptr_t pc)
{
	int id = board_irq_acknowledge();

	if (id < 0)
		return;
	set(PMK_PMCNTENCLR, sampler.counters);
	if (flags() & sampler.flag) {
		/* What was counted since the overflow belongs to the next period. */
		uint32_t late = count_of(sampler.counter);

		sampler.samples += platform_is_in_spin(pc);
		load((uint64_t)(late < PERIOD / 2 ? late : 0) - PERIOD);
	}
	set(PMK_PMOVSCLR, sampler.counters);
	if (++sampler.interrupts < 100 * SAMPLES)
		set(PMK_PMCNTENSET, sampler.counters);
	else
		board_irq_set_enabled(id, false); /* it is stuck */
	board_irq_end(id);
}

static void run_sampled(bool exact)
{
	board_irq_set_enabled(pmu.line, true);
	platform_take_interrupts(take_sample);
	set(PMK_PMCNTENSET, sampler.counters);
	if (exact)
		platform_spin(SAMPLES * PERIOD + PERIOD / 2);
	for (int i = 0; !exact && i < PATIENCE && sampler.samples < SAMPLES; i++)
		platform_spin(LOOP);
	platform_take_interrupts(NULL);
	board_irq_set_enabled(pmu.line, false);
}

/* By instructions where they can be counted, as only their number is known beforehand. */
static void sample(unsigned int counter, uint64_t width, bool chained)
{
	bool exact = counter != CYCLES && pmu.features & INST_RETIRED;

	expect("interrupt lines found", pmu.line >= 0, 1);
	if (pmu.line < 0)
		return;
	sampler.counter = counter;
	sampler.flag = UINT32_C(1) << (counter + chained);
	sampler.counters = UINT32_C(1) << counter | sampler.flag;
	sampler.chained = chained;
	sampler.width = width;
	sampler.interrupts = 0;
	sampler.samples = 0;
	prepare(counter, exact ? PMK_EVENT_INST_RETIRED : PMK_EVENT_CPU_CYCLES, 0);
	if (chained)
		prepare(1, PMK_EVENT_CHAIN, 0);
	load(-(uint64_t)PERIOD);
	set(PMK_PMINTENSET, sampler.flag);

	run_sampled(exact);
	expect_between(exact ? "samples in a loop of 8.5 periods" : "samples in a long loop",
		       sampler.samples, SAMPLES, exact ? SAMPLES : UINT64_MAX);
}

static void short_cycles(void)
{
	sample(CYCLES, UINT32_MAX, false);
}

static void long_cycles(void)
{
	set_pmcr(PMK_PMCR_LC);
	sample(CYCLES, UINT64_MAX, false);
}

static void short_events(void)
{
	sample(0, UINT32_MAX, false);
}

static void chained_events(void)
{
	sample(0, UINT32_MAX, true);
}

static void long_events(void)
{
	set_pmcr(PMK_PMCR_LP);
	sample(0, UINT64_MAX, false);
}

const struct check sampling_checks[] = {
	SAMPLING(KIND_CYCLE, short_cycles, SHORT_CYCLES,
		 "the cycle counter's 32-bit overflow interrupts a loop each period"),
	SAMPLING(KIND_CYCLE, long_cycles, LONG_CYCLES,
		 "the cycle counter's 64-bit overflow interrupts a loop each period"),
	SAMPLING(KIND_32, short_events, EVENTS,
		 "a 32-bit counter's overflow interrupts a loop each period"),
	SAMPLING(KIND_CHAINED, chained_events, PAIR | CHAIN,
		 "a CHAIN pair's overflow interrupts a loop each period"),
	SAMPLING(KIND_64, long_events, EVENTS | LONG_EVENTS,
		 "a 64-bit counter's overflow interrupts a loop each period"),
	END_OF_CHECKS,
};
