/* SPDX-License-Identifier: MIT */
/* The ways into the monitor, and the way out to the guest. */
#include "layout.h"

	.section .entry, "ax"
	.global _start, cpu_entry, enter_guest, read_id_registers, read_word_or_zero

_start:
	ldr	x0, =bss_start
	ldr	x1, =bss_end
1:	stp	xzr, xzr, [x0], #16
	cmp	x0, x1
	b.lo	1b
	mov	x1, #1
	b	2f

/* Where PSCI starts each CPU after the first. On this board, Aff0 is the CPU's number. */
cpu_entry:
	mov	x1, #0
2:	mrs	x0, mpidr_el1
	and	x0, x0, #(MAX_CPUS - 1)
	ldr	x2, =stacks + STACK_SIZE
	mov	x3, #STACK_SIZE
	madd	x2, x0, x3, x2
	mov	sp, x2
	adr	x2, vectors
	msr	vbar_el2, x2
	isb
	b	cpu_main

read_id_registers:
	add	x0, x0, #64
	.irp	crm, 1, 2, 3, 4, 5, 6, 7
	.irp	op2, 0, 1, 2, 3, 4, 5, 6, 7
	mrs	x1, s3_0_c0_c\crm\()_\op2
	str	x1, [x0], #8
	.endr
	.endr
	ret

/* For an address that the guest chose: if nothing answers there, the vectors return for us. */
read_word_or_zero:
	ldr	w0, [x0]
	ret

	.macro	all_pairs, operation
	.set	offset, 0
	.irp	pair, "x0, x1", "x2, x3", "x4, x5", "x6, x7", "x8, x9", "x10, x11", "x12, x13", \
		"x14, x15", "x16, x17", "x18, x19", "x20, x21", "x22, x23", "x24, x25", \
		"x26, x27", "x28, x29"
	\operation \pair, [sp, #offset]
	.set	offset, offset + 16
	.endr
	.endm

/* Every handler ends here. The frame is on its stack, and the next one will take its place. */
enter_guest:
	mov	sp, x0
	ldp	x0, x1, [sp, #248]
	msr	elr_el2, x0
	msr	spsr_el2, x1
	ldr	x30, [sp, #240]
	all_pairs ldp
	add	sp, sp, #FRAME_SIZE
	eret

	.macro	from_guest, handler, argument
	.balign	0x80
	sub	sp, sp, #FRAME_SIZE
	all_pairs stp
	str	x30, [sp, #240]
	mrs	x0, elr_el2
	mrs	x1, spsr_el2
	stp	x0, x1, [sp, #248]
	mov	x0, sp
	.ifnb	\argument
	mov	x1, #\argument
	.endif
	b	\handler
	.endm

	.macro	crash
	.balign	0x80
	b	handle_crash
	.endm

	.balign	0x800
vectors:
	.rept	4			/* from the monitor itself */
	crash
	.endr
	.balign	0x80
	mrs	x0, elr_el2
	adr	x1, read_word_or_zero
	subs	x0, x0, x1
	b.ne	handle_crash
	ret
	.rept	3
	crash
	.endr
	.rept	2			/* from AArch64, then from AArch32 */
	from_guest handle_trap
	from_guest handle_interrupt, 1	/* IRQ: group 1 */
	from_guest handle_interrupt, 0	/* FIQ: group 0 */
	crash				/* SError, which goes to the guest directly */
	.endr

	.bss
	.balign	16
stacks:
	.space	MAX_CPUS * STACK_SIZE

	.section .note.GNU-stack, "", %progbits
