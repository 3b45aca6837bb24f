/* SPDX-License-Identifier: MIT */
/* The entry point: park all CPUs but the first, make a C environment, and call cpu_start(). */
	.syntax	unified
	.arm
	.section .entry, "ax"
	.global	_start
	.type	_start, %function
_start:
	cpsid	if
	mrc	p15, 0, r4, c0, c0, 5	/* MPIDR */
	bics	r4, r4, #0xff000000
	beq	2f
1:	wfi
	b	1b

2:	ldr	sp, =stack_end
	ldr	r5, =bss_start
	ldr	r6, =bss_end
3:	cmp	r5, r6
	strlo	r4, [r5], #4
	blo	3b
	bl	cpu_start
