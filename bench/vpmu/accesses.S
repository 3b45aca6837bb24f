/* SPDX-License-Identifier: MIT */
/* Times each kind of trapped access, with six event counters and the cycle counter running. */
#include "accesses.h"

#define PMCR_E 1
#define PMCR_P_AND_C 6
#define INST_RETIRED 8

/* X3 is PMCR.E in every other round, so that half of its writes stop the PMU and half start it. */
	.macro	time, access:vararg
	mov	x1, #ROUNDS
	mov	x3, #PMCR_E
	isb
	mrs	x2, cntvct_el0
1:	eor	x3, x3, #PMCR_E
	\access
	subs	x1, x1, #1
	b.ne	1b
	isb
	mrs	x1, cntvct_el0
	sub	x1, x1, x2
	str	x1, [x0], #8
	.endm

	.text
	.global time_accesses, time_accesses_end
time_accesses:
	mrs	x1, cntfrq_el0
	str	x1, [x0], #8
	mov	x1, #INST_RETIRED
	.irp	n, 0, 1, 2, 3, 4, 5
	msr	pmevtyper\n\()_el0, x1
	.endr
	mov	x1, #-1
	msr	pmcntenset_el0, x1
	msr	pmintenset_el1, x1
	mov	x5, #(PMCR_E | PMCR_P_AND_C)
	msr	pmcr_el0, x5
	mov	x6, #0x80000000

	time	nop
	time	mrs x4, pmevcntr0_el0
	time	mrs x4, pmovsclr_el0
	time	msr pmevcntr0_el0, x6
	time	msr pmcr_el0, x3
	time	msr pmcr_el0, x5
	ret
time_accesses_end:

	.section .note.GNU-stack, "", %progbits
