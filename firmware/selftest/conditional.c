/* SPDX-License-Identifier: MIT */
/* Checks of AArch32's conditional accesses, which a hypervisor that traps them must get right. */
#include "selftest/check.h"

/* With the Z flag set, so that EQ passes and NE fails. In Arm state, ITE is only an assertion. */
#define DEFINE_PROBES(state)                                                                      \
	__attribute__((target(#state), noinline)) static void state##_reads(void)                 \
	{                                                                                         \
		uint32_t passed = 0, failed = 0;                                                  \
                                                                                                  \
		set_count(CYCLES, 5);                                                             \
		__asm__ volatile("cmp r0, r0\n ite eq\n"                                          \
				 "mrceq p15, 0, %0, c9, c13, 0\n"                                 \
				 "mrcne p15, 0, %1, c9, c13, 0"                                   \
				 : "+r"(passed), "+r"(failed)                                     \
				 :                                                                \
				 : "cc", "memory");                                               \
		expect("the register of the MRC that passes", passed, 5);                         \
		expect("the register of the MRC that fails", failed, 0);                          \
	}                                                                                         \
                                                                                                  \
	__attribute__((target(#state), noinline)) static void state##_writes(void)                \
	{                                                                                         \
		__asm__ volatile("cmp r0, r0\n ite eq\n"                                          \
				 "mcreq p15, 0, %0, c9, c13, 0\n"                                 \
				 "mcrne p15, 0, %1, c9, c13, 0\n isb"                             \
				 :                                                                \
				 : "r"(6), "r"(7)                                                 \
				 : "cc", "memory");                                               \
		expect("the cycle counter, after MCRs of 6 and, failing, of 7", count_of(CYCLES), \
		       6);                                                                        \
	}

DEFINE_PROBES(arm)
DEFINE_PROBES(thumb)

__attribute__((target("thumb"), noinline)) static void it_block_advances(void)
{
	uint32_t value, ran = 0;

	__asm__ volatile("cmp r0, r0\n itet eq\n"
			 "mrceq p15, 0, %0, c9, c13, 0\n"
			 "orrne %1, %1, #1\n"
			 "orreq %1, %1, #2\n"
			 "orr %1, %1, #4"
			 : "=&r"(value), "+r"(ran)
			 :
			 : "cc", "memory");
	expect("a bit for each later instruction that ran", ran, 6);
}

const struct check *platform_checks(void)
{
	static const struct check checks[] = {
		CHECK(arm_reads, 0, "a conditional MRC obeys its condition in Arm state"),
		CHECK(arm_writes, 0, "a conditional MCR obeys its condition in Arm state"),
		CHECK(thumb_reads, 0, "a conditional MRC obeys its condition in Thumb state"),
		CHECK(thumb_writes, 0, "a conditional MCR obeys its condition in Thumb state"),
		CHECK(it_block_advances, EVEN_IF_RAZ, "an access takes one place in its IT block"),
		END_OF_CHECKS,
	};

	return checks;
}
