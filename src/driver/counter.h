/* SPDX-License-Identifier: MIT */
/*
 * One counter, chosen at run time: 0 to 30, PMK_CYCLE_COUNTER or PMK_INSTRUCTION_COUNTER. The
 * counter must exist, and interrupts must be masked. In AArch32, values are the low 32 bits.
 *
 * A "source" is the cheapest way to read a counter or a chained pair, worked out once. A running
 * pair is read high, low, high, with barriers between. If the two highs differ, the low half
 * wrapped meanwhile and may belong to either, so the read is repeated.
 */
#ifndef PMUKIT_DRIVER_COUNTER_H
#define PMUKIT_DRIVER_COUNTER_H

#include <pmukit/pmu.h>

#include "driver/regs.h"

/* For the paths whose length is promised, which -Os would otherwise split into calls. */
#define PMK_DRV_INLINE static inline __attribute__((always_inline))

/* For pmk_drv_counter_program() on the cycle counter of PMUv1, which has no type register. */
#define PMK_DRV_NO_TYPE UINT32_MAX

/* Every version has the route through PMSELR. Those who take it leave PMSELR as they found it. */
PMK_DRV_INLINE unsigned long pmk_drv_select(unsigned int counter)
{
	unsigned long previous = pmk_drv_reg_read(PMK_PMSELR);

	pmk_drv_reg_write(PMK_PMSELR, counter);
	pmk_drv_barrier();
	return previous;
}

PMK_DRV_INLINE bool pmk_drv_is_instruction_counter(unsigned int counter)
{
	return !pmk_drv_is_aarch32() && counter == PMK_INSTRUCTION_COUNTER;
}

PMK_DRV_INLINE void pmk_drv_counter_set_type(unsigned int counter, uint32_t type)
{
	if (pmk_drv_is_instruction_counter(counter)) {
		pmk_drv_reg_write(PMK_PMICFILTR, type);
	} else {
		unsigned long previous = pmk_drv_select(counter);

		pmk_drv_reg_write(PMK_PMXEVTYPER, type);
		pmk_drv_reg_write(PMK_PMSELR, previous);
	}
}

PMK_DRV_INLINE void pmk_drv_counter_write(unsigned int counter, unsigned long value)
{
	if (pmk_drv_is_instruction_counter(counter)) {
		pmk_drv_reg_write(PMK_PMICNTR, value);
	} else if (counter >= PMK_CYCLE_COUNTER) {
		pmk_drv_reg_write(PMK_PMCCNTR, value);
	} else {
		unsigned long previous = pmk_drv_select(counter);

		pmk_drv_reg_write(PMK_PMXEVCNTR, value);
		pmk_drv_reg_write(PMK_PMSELR, previous);
	}
}

PMK_DRV_INLINE void pmk_drv_program_event_counter(unsigned int counter, uint32_t type,
						  unsigned long value)
{
	unsigned long previous = pmk_drv_select(counter);

	pmk_drv_reg_write(PMK_PMXEVTYPER, type);
	pmk_drv_reg_write(PMK_PMXEVCNTR, value);
	pmk_drv_reg_write(PMK_PMSELR, previous);
}

/* Set both the type and the value. */
PMK_DRV_INLINE void pmk_drv_counter_program(unsigned int counter, uint32_t type,
					    unsigned long value)
{
	if (counter < PMK_CYCLE_COUNTER) {
		pmk_drv_program_event_counter(counter, type, value);
	} else if (pmk_drv_is_instruction_counter(counter)) {
		pmk_drv_reg_write(PMK_PMICFILTR, type);
		pmk_drv_reg_write(PMK_PMICNTR, value);
	} else {
		if (!pmk_drv_is_aarch32())
			pmk_drv_reg_write(PMK_PMCCFILTR, type);
		else if (type != PMK_DRV_NO_TYPE)
			pmk_drv_counter_set_type(counter, type);
		pmk_drv_reg_write(PMK_PMCCNTR, value);
	}
}

#if defined(__aarch64__) && !defined(PMK_DRV_EXTERNAL_REGS)

/*
 * Reads skip PMSELR and its barrier. A counter's number is part of the instruction that reads it
 * directly, so counter.c has a tiny routine for each, which changes only the registers listed here.
 */
#ifdef __ARM_FEATURE_BTI_DEFAULT
#define PMK_DRV_LANDING_PADS 1
#else
#define PMK_DRV_LANDING_PADS 0
#endif

#pragma GCC visibility push(hidden)
extern const uint32_t pmk_drv_readers[][PMK_DRV_LANDING_PADS + 2];
extern const uint32_t pmk_drv_pair_readers[][PMK_DRV_LANDING_PADS + 6];
#pragma GCC visibility pop

#define PMK_DRV_NO_SOURCE 0
#define pmk_drv_counter_source(counter) ((uintptr_t)pmk_drv_readers[counter])
#define pmk_drv_long_source(counter) pmk_drv_counter_source(counter)
#define pmk_drv_pair_source(first) ((uintptr_t)pmk_drv_pair_readers[(first) / 2])

PMK_DRV_INLINE uint64_t pmk_drv_source_read(uintptr_t source)
{
	register uintptr_t routine __asm__("x16") = source;
	register uint64_t value __asm__("x17");

	__asm__ volatile("blr %1"
			 : "=r"(value)
			 : "r"(routine)
			 : "x14", "x15", "x30", "cc", "memory");
	return value;
}

#define pmk_drv_counter_read(counter) pmk_drv_source_read(pmk_drv_counter_source(counter))

#else

/* A single counter's source is its number. AArch32 has 64 bits of the cycle counter alone. */
#define PMK_DRV_MRRC_SOURCE 0x3fU
#define PMK_DRV_NO_SOURCE 0x40U /* pairs come above it */
#define pmk_drv_counter_source(counter) (counter)
#define pmk_drv_long_source(counter) (pmk_drv_is_aarch32() ? PMK_DRV_MRRC_SOURCE : (counter))

PMK_DRV_INLINE unsigned long pmk_drv_counter_read(unsigned int counter)
{
	unsigned long previous, value;

	if (pmk_drv_is_instruction_counter(counter))
		return pmk_drv_reg_read(PMK_PMICNTR);
	if (counter >= PMK_CYCLE_COUNTER)
		return pmk_drv_reg_read(PMK_PMCCNTR);
	previous = pmk_drv_select(counter);
	value = pmk_drv_reg_read(PMK_PMXEVCNTR);
	pmk_drv_reg_write(PMK_PMSELR, previous);
	return value;
}

#ifndef PMK_DRV_EXTERNAL_REGS

/* A PMU that chains has the direct registers, so a pair's source is a routine, as in AArch64. */
extern const uint32_t pmk_drv_pair_readers[][8] __attribute__((visibility("hidden")));

#define pmk_drv_pair_source(first) ((uintptr_t)pmk_drv_pair_readers[(first) / 2])

PMK_DRV_INLINE uint64_t pmk_drv_pair_read(uintptr_t source)
{
	register uint32_t low __asm__("r2") = source, high __asm__("r3");

	__asm__ volatile("blx %0" : "+r"(low), "=r"(high) : : "ip", "lr", "cc", "memory");
	return (uint64_t)high << 32 | low;
}

#else

#define PMK_DRV_PAIR_SOURCE 0x100U
#define pmk_drv_pair_source(first) (PMK_DRV_PAIR_SOURCE + (first))

PMK_DRV_INLINE uint64_t pmk_drv_pair_read(uintptr_t source)
{
	unsigned int first = source - PMK_DRV_PAIR_SOURCE;
	uint32_t high, low;

	do {
		high = pmk_drv_counter_read(first + 1);
		low = pmk_drv_counter_read(first);
	} while ((uint32_t)pmk_drv_counter_read(first + 1) != high);
	return (uint64_t)high << 32 | low;
}

#endif

PMK_DRV_INLINE uint64_t pmk_drv_source_read(uintptr_t source)
{
	if (source > PMK_DRV_NO_SOURCE)
		return pmk_drv_pair_read(source);
	return source == PMK_DRV_MRRC_SOURCE ? pmk_drv_mrrc_cycles() : pmk_drv_counter_read(source);
}

#endif
#endif
