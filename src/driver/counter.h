/* SPDX-License-Identifier: MIT */
/*
 * One counter, chosen at run time: 0 to 30, PMK_CYCLE_COUNTER or PMK_INSTRUCTION_COUNTER. The
 * counter must exist. In AArch32, interrupts must be masked, and values are the low 32 bits.
 *
 * A "source" is the cheapest way to read a counter or a chained pair, worked out once. It is not 0.
 */
#ifndef PMUKIT_DRIVER_COUNTER_H
#define PMUKIT_DRIVER_COUNTER_H

#include <pmukit/pmu.h>

#include "driver/regs.h"

/* For the paths whose length is promised, which -Os would otherwise split into calls. */
#define PMK_DRV_INLINE static inline __attribute__((always_inline))

#if defined(__aarch64__) && !defined(PMK_DRV_EXTERNAL_REGS)

/*
 * The counter's number is part of the instruction, so counter.c has a table of tiny routines for
 * each operation. They pass the value in x17 and change no register that a caller would save.
 */
#ifdef __ARM_FEATURE_BTI_DEFAULT
#define PMK_DRV_LANDING_PAD_SIZE 4
#else
#define PMK_DRV_LANDING_PAD_SIZE 0
#endif

#pragma GCC visibility push(hidden)
extern const char pmk_drv_readers[][8 + PMK_DRV_LANDING_PAD_SIZE];
extern const char pmk_drv_writers[][8 + PMK_DRV_LANDING_PAD_SIZE];
extern const char pmk_drv_type_writers[][8 + PMK_DRV_LANDING_PAD_SIZE];
extern const char pmk_drv_pair_readers[][24 + PMK_DRV_LANDING_PAD_SIZE];
#pragma GCC visibility pop

#define pmk_drv_counter_source(counter) ((uintptr_t)pmk_drv_readers[counter])
#define pmk_drv_long_source(counter) pmk_drv_counter_source(counter)
#define pmk_drv_pair_source(first) ((uintptr_t)pmk_drv_pair_readers[(first) / 2])

PMK_DRV_INLINE uint64_t pmk_drv_source_read(uintptr_t source)
{
	register uint64_t value __asm__("x17");

	__asm__ volatile("blr %1"
			 : "=&r"(value)
			 : "r"(source)
			 : "x15", "x16", "x30", "cc", "memory");
	return value;
}

PMK_DRV_INLINE void pmk_drv_call_writer(const char *writer, uint64_t argument)
{
	register uint64_t value __asm__("x17") = argument;

	__asm__ volatile("blr %1" : : "r"(value), "r"(writer) : "x30", "memory");
}

#define pmk_drv_counter_write(counter, value) pmk_drv_call_writer(pmk_drv_writers[counter], value)
#define pmk_drv_counter_set_type(counter, type) \
	pmk_drv_call_writer(pmk_drv_type_writers[counter], type)

#else

/* Everywhere else the route is PMSELR, which every version has. It is left as it was found. */
#define PMK_DRV_SINGLE_SOURCE 0x40U
#define PMK_DRV_PAIR_SOURCE 0x80U

#define pmk_drv_counter_source(counter) (PMK_DRV_SINGLE_SOURCE + (counter))
#define pmk_drv_pair_source(first) (PMK_DRV_PAIR_SOURCE + (first))

/* All 64 bits. Of AArch32's counters, only the cycle counter can give them. */
#define PMK_DRV_MRRC_SOURCE 1U
#define pmk_drv_long_source(counter) \
	(pmk_drv_is_aarch32() ? PMK_DRV_MRRC_SOURCE : pmk_drv_counter_source(counter))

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

PMK_DRV_INLINE unsigned long pmk_drv_single_read(unsigned int counter)
{
	unsigned long previous, value;

	if (counter == PMK_CYCLE_COUNTER)
		return pmk_drv_reg_read(PMK_PMCCNTR);
	if (pmk_drv_is_instruction_counter(counter))
		return pmk_drv_reg_read(PMK_PMICNTR);
	previous = pmk_drv_select(counter);
	value = pmk_drv_reg_read(PMK_PMXEVCNTR);
	pmk_drv_reg_write(PMK_PMSELR, previous);
	return value;
}

uint64_t pmk_drv_pair_read(unsigned int first);

PMK_DRV_INLINE uint64_t pmk_drv_source_read(uintptr_t source)
{
	if (source & PMK_DRV_SINGLE_SOURCE)
		return pmk_drv_single_read(source - PMK_DRV_SINGLE_SOURCE);
	if (source == PMK_DRV_MRRC_SOURCE)
		return pmk_drv_mrrc_cycles();
	return pmk_drv_pair_read(source - PMK_DRV_PAIR_SOURCE);
}

PMK_DRV_INLINE void pmk_drv_counter_write(unsigned int counter, unsigned long value)
{
	if (counter == PMK_CYCLE_COUNTER) {
		pmk_drv_reg_write(PMK_PMCCNTR, value);
	} else if (pmk_drv_is_instruction_counter(counter)) {
		pmk_drv_reg_write(PMK_PMICNTR, value);
	} else {
		unsigned long previous = pmk_drv_select(counter);

		pmk_drv_reg_write(PMK_PMXEVCNTR, value);
		pmk_drv_reg_write(PMK_PMSELR, previous);
	}
}

/* PMUv1 has no type register for the cycle counter. */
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

#endif

#define pmk_drv_counter_read(counter) pmk_drv_source_read(pmk_drv_counter_source(counter))

#endif
