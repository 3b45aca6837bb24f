/* SPDX-License-Identifier: MIT */
/* The checks' way to the registers. It shares nothing with the driver but the register layer. */
#include "driver/regs.h"
#include "selftest/check.h"

/* clang-format off */
#define FOR_EACH_REGISTER(X) \
	X(PMK_PMCR) X(PMK_PMCNTENSET) X(PMK_PMCNTENCLR) X(PMK_PMOVSCLR) X(PMK_PMSWINC) \
	X(PMK_PMSELR) X(PMK_PMCEID0) X(PMK_PMCEID1) X(PMK_PMCCNTR) X(PMK_PMXEVTYPER) \
	X(PMK_PMXEVCNTR) X(PMK_PMUSERENR) X(PMK_PMINTENSET) X(PMK_PMINTENCLR) X(PMK_PMOVSSET) \
	X(PMK_PMMIR) X(PMK_PMCCFILTR) X(PMK_MDCR_EL2) X(PMK_MDCR_EL3)
#define GET(reg) case reg: return pmk_drv_reg_read(reg);
#define SET(reg) case reg: pmk_drv_reg_write(reg, value); break;
#define GET_DIRECT(n) GET(PMK_PMEVCNTR(n)) GET(PMK_PMEVTYPER(n))
#define SET_DIRECT(n) SET(PMK_PMEVCNTR(n)) SET(PMK_PMEVTYPER(n))
/* clang-format on */

uint64_t get(unsigned int reg)
{
	switch (reg) {
		FOR_EACH_REGISTER(GET)
		PMK_FOR_EACH_EVENT_COUNTER(GET_DIRECT)
	default:
		__builtin_trap();
	}
}

void set(unsigned int reg, uint64_t value)
{
	switch (reg) {
		FOR_EACH_REGISTER(SET)
		PMK_FOR_EACH_EVENT_COUNTER(SET_DIRECT)
	default:
		__builtin_trap();
	}
	pmk_drv_barrier();
}

struct access {
	unsigned int reg;
	uint64_t value;
};

static void do_get(void *argument)
{
	struct access *access = argument;

	access->value = get(access->reg);
}

static void do_set(void *argument)
{
	const struct access *access = argument;

	set(access->reg, access->value);
}

bool try_get(unsigned int level, unsigned int reg, uint64_t *value)
{
	struct access access = { reg, 0 };
	bool done = !refusals_at(level, do_get, &access);

	if (value)
		*value = access.value;
	return done;
}

bool try_set(unsigned int level, unsigned int reg, uint64_t value)
{
	struct access access = { reg, value };

	return !refusals_at(level, do_set, &access);
}

static bool uses_mrrc(void)
{
	return pmk_drv_is_aarch32() && pmu.features & LONG_CYCLES;
}

uint64_t count_of(unsigned int counter)
{
	if (counter == CYCLES)
		return uses_mrrc() ? pmk_drv_mrrc_cycles() : get(PMK_PMCCNTR);
	set(PMK_PMSELR, counter);
	return get(PMK_PMXEVCNTR);
}

void set_count(unsigned int counter, uint64_t value)
{
	if (counter != CYCLES) {
		set(PMK_PMSELR, counter);
		set(PMK_PMXEVCNTR, value);
	} else if (uses_mrrc()) {
		pmk_drv_mcrr_cycles(value);
		pmk_drv_barrier();
	} else {
		set(PMK_PMCCNTR, value);
	}
}

void set_type(unsigned int counter, uint32_t type)
{
	if (counter == CYCLES && !(pmu.features & V2))
		return;
	set(PMK_PMSELR, counter);
	set(PMK_PMXEVTYPER, type);
}

void prepare(unsigned int counter, unsigned int event, uint64_t value)
{
	set_type(counter, pmu.all_levels | (counter == CYCLES ? 0 : event));
	set_count(counter, value);
}

void start(unsigned int counter, unsigned int event, uint64_t value)
{
	prepare(counter, event, value);
	set(PMK_PMCNTENSET, UINT32_C(1) << counter);
}

void count_loop(uint32_t counters, unsigned long instructions)
{
	set(PMK_PMCNTENSET, counters);
	platform_spin(instructions);
	pmk_drv_barrier();
	set(PMK_PMCNTENCLR, counters);
}

void let_cycles_pass(void)
{
	platform_spin(LOOP);
	pmk_drv_barrier();
}

void overflow(unsigned int counter)
{
	start(counter, PMK_EVENT_SW_INCR, UINT32_MAX);
	set(PMK_PMSWINC, UINT32_C(1) << counter);
}

uint32_t flags(void)
{
	return get(PMK_PMOVSCLR);
}

void set_pmcr(uint32_t bits)
{
	set(PMK_PMCR, PMK_PMCR_E | bits);
}
