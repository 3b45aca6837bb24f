/* SPDX-License-Identifier: MIT */
/* An AArch32 guest that traps with each banked register. It prints a y for each right answer. */
	.arch	armv7ve
	.fpu	vfpv3

/* R0 is the console, and R1 a word of the redistributor's priorities. */
	.macro	expect, register
	cmp	\register, r2
	moveq	r3, #'y'
	movne	r3, #'n'
	str	r3, [r0]
	.endm

	.macro	try, mode, register
	cps	#\mode
	add	r4, r4, #8
	mov	\register, r4
	str	\register, [r1]
	ldr	r2, [r1]
	expect	r4
	mov	\register, #0
	ldr	\register, [r1]
	expect	\register
	vmrs	r2, mvfr0
	vmrs	\register, mvfr0
	expect	\register
	mrc	p15, 0, r2, c9, c12, 0		/* PMCR */
	mrc	p15, 0, \register, c9, c12, 0
	expect	\register
	.endm

	.global	_start
_start:
	mov	r0, #0xf00000
	mcr	p15, 0, r0, c1, c0, 2		/* CPACR: allow VMRS */
	isb
	ldr	r0, =0x09000000
	ldr	r1, =0x080b0400
	mov	r4, #0
	.irp	mode, 0x11, 0x12, 0x13, 0x17, 0x1b, 0x1f
	.irp	register, r8, r12, sp, lr
	try	\mode, \register
	.endr
	.endr
	ldr	r0, =0x84000008			/* PSCI's SYSTEM_OFF */
	hvc	#0
