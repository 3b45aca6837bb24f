/* SPDX-License-Identifier: MIT */
/* The entry point: park all CPUs but the first, make a C environment, and call cpu_start(). */
	.section .entry, "ax"
	.global _start
_start:
	/* An arm64 boot image's header, so that a raw copy boots too, 2 MiB into RAM. */
	b	1f
	.long	0
	.quad	0, image_size, 0, 0, 0, 0
	.ascii	"ARM\x64"
	.long	0

1:	msr	daifset, #15
	mrs	x9, mpidr_el1
	tst	x9, #0xffffff
	b.eq	3f
2:	wfi
	b	2b

3:	msr	spsel, #1
	ldr	x9, =stack_end
	mov	sp, x9
	ldr	x9, =bss_start
	ldr	x10, =bss_end
4:	cmp	x9, x10
	b.hs	cpu_start
	str	xzr, [x9], #8
	b	4b
