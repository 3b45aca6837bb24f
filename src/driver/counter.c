/* SPDX-License-Identifier: MIT */
/*
 * The parts of driver/counter.h that are not inline.
 *
 * A running pair is read high, low, high. If the two highs differ, the low half wrapped in between
 * and may belong to either, so the read is repeated. The barriers keep the three in order.
 */
#include "driver/counter.h"

#if defined(__aarch64__) && !defined(PMK_DRV_EXTERNAL_REGS)

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define LANDING_PAD "hint #34\n"
#else
#define LANDING_PAD ""
#endif

/* clang-format off */
#define TABLE(name) ".global " #name "\n.hidden " #name "\n" #name ":\n"
#define READ(reg) LANDING_PAD "mrs x17, " reg "\n ret\n"
#define WRITE(reg) LANDING_PAD "msr " reg ", x17\n ret\n"
#define READ_COUNTER(n) READ("pmevcntr" #n "_el0")
#define WRITE_COUNTER(n) WRITE("pmevcntr" #n "_el0")
#define WRITE_TYPE(n) WRITE("pmevtyper" #n "_el0")
#define READ_PAIR(low, high) LANDING_PAD \
	"mrs x15, pmevcntr" #high "_el0\n isb\n" \
	"mrs x17, pmevcntr" #low "_el0\n isb\n" \
	"mrs x16, pmevcntr" #high "_el0\n b 1f\n"

/* Older assemblers lack the names. */
#define PMICNTR "s3_3_c9_c4_0"
#define PMICFILTR "s3_3_c9_c6_0"

__asm__(".pushsection .text.pmk_drv_tables, \"ax\"\n"
	".balign 4\n"
	TABLE(pmk_drv_readers)
	PMK_FOR_EACH_EVENT_COUNTER(READ_COUNTER) READ("pmccntr_el0") READ(PMICNTR)
	TABLE(pmk_drv_writers)
	PMK_FOR_EACH_EVENT_COUNTER(WRITE_COUNTER) WRITE("pmccntr_el0") WRITE(PMICNTR)
	TABLE(pmk_drv_type_writers)
	PMK_FOR_EACH_EVENT_COUNTER(WRITE_TYPE) WRITE("pmccfiltr_el0") WRITE(PMICFILTR)
	".popsection\n");

/* To repeat, the shared ending returns to the caller's `blr`, whose operand is still intact. */
__asm__(".pushsection .text.pmk_drv_tables, \"ax\"\n"
	TABLE(pmk_drv_pair_readers)
	READ_PAIR(0, 1) READ_PAIR(2, 3) READ_PAIR(4, 5) READ_PAIR(6, 7) READ_PAIR(8, 9)
	READ_PAIR(10, 11) READ_PAIR(12, 13) READ_PAIR(14, 15) READ_PAIR(16, 17) READ_PAIR(18, 19)
	READ_PAIR(20, 21) READ_PAIR(22, 23) READ_PAIR(24, 25) READ_PAIR(26, 27) READ_PAIR(28, 29)
	"1: bfi x17, x16, #32, #32\n"
	"cmp w15, w16\n b.ne 2f\n ret\n"
	"2: sub x30, x30, #4\n ret\n"
	".popsection\n");
/* clang-format on */

#else

uint64_t pmk_drv_pair_read(unsigned int first)
{
	uint32_t high, low;

	do {
		high = pmk_drv_single_read(first + 1);
		low = pmk_drv_single_read(first);
	} while ((uint32_t)pmk_drv_single_read(first + 1) != high);
	return (uint64_t)high << 32 | low;
}

#endif
