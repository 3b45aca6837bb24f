/* SPDX-License-Identifier: MIT */
/* The vectors of EL1, EL2 and EL3, and the parts of cpu.h that C cannot express. */
#include "common/cpu.h"
#include "common/function.inc"

#define FRAME_PC 256
#define FRAME_SIZE 272
#define SCTLR_EL1_RES1 0x30d00800
#define HCR_EL2_RW_IMO_FMO 0x80000018
#define SCR_EL3_RW_RES1_FIQ_IRQ 0x436
#define PSR_EL1H 5

.macro pairs operation
	\operation x2, x3, [sp, #16]
	\operation x4, x5, [sp, #32]
	\operation x6, x7, [sp, #48]
	\operation x8, x9, [sp, #64]
	\operation x10, x11, [sp, #80]
	\operation x12, x13, [sp, #96]
	\operation x14, x15, [sp, #112]
	\operation x16, x17, [sp, #128]
	\operation x18, x19, [sp, #144]
	\operation x20, x21, [sp, #160]
	\operation x22, x23, [sp, #176]
	\operation x24, x25, [sp, #192]
	\operation x26, x27, [sp, #208]
	\operation x28, x29, [sp, #224]
.endm

.macro vector kind, target
	.balign	128
	sub	sp, sp, #FRAME_SIZE
	stp	x0, x1, [sp]
	mov	w1, #\kind
	b	\target
.endm

.macro vectors el
	.balign	2048
vectors_\el:
	.rept	4
	vector	CPU_ABORT, synchronous_\el
	vector	CPU_INTERRUPT, exception_\el
	vector	CPU_INTERRUPT, exception_\el
	vector	CPU_ABORT, exception_\el
	.endr

synchronous_\el:
	mrs	x0, esr_\el
	lsr	w0, w0, #26
	cmp	w0, #0x18		/* a trapped MSR or MRS */
	ccmp	w0, #0, #4, ne		/* an undefined instruction */
	b.ne	1f
	mov	w1, #CPU_REFUSED
1:	sub	w0, w0, #0x15		/* SVC, HVC and SMC */
	cmp	w0, #2
	b.hi	exception_\el
	mov	w1, #CPU_CALL
exception_\el:
	pairs	stp
	mrs	x2, sp_el0
	stp	x30, x2, [sp, #240]
	mrs	x2, elr_\el
	mrs	x3, spsr_\el
	stp	x2, x3, [sp, #FRAME_PC]
	mov	x0, sp
	bl	cpu_exception
	mov	sp, x0
	ldp	x2, x3, [sp, #FRAME_PC]
	msr	elr_\el, x2
	msr	spsr_\el, x3
	ldp	x30, x2, [sp, #240]
	msr	sp_el0, x2
	pairs	ldp
	ldp	x0, x1, [sp]
	add	sp, sp, #FRAME_SIZE
	eret
.endm

/* Interrupts go to the level that the image was entered at. EL1 below it runs AArch64, MMU off. */
function cpu_install_vectors
	adr	x0, vectors_el1
	msr	vbar_el1, x0
	mrs	x1, CurrentEL
	cmp	x1, #2 << 2
	b.lo	2f
	ldr	x0, =SCTLR_EL1_RES1
	msr	sctlr_el1, x0
	b.hi	1f
	adr	x0, vectors_el2
	msr	vbar_el2, x0
	ldr	x0, =HCR_EL2_RW_IMO_FMO
	msr	hcr_el2, x0
	b	2f
1:	adr	x0, vectors_el3
	msr	vbar_el3, x0
	mov	x0, #SCR_EL3_RW_RES1_FIQ_IRQ
	msr	scr_el3, x0
2:	isb
	ret
	.ltorg

	vectors	el1
	vectors	el2
	vectors	el3

.macro call_below el, mode, way_back
	add	x9, x9, #\mode
	msr	spsr_\el, x9
	adr	x9, 1f
	msr	elr_\el, x9
	eret
1:	mov	sp, x2
	blr	x3
	\way_back #0
	b	back
.endm

/* EL1 calls EL0. EL2 and EL3 call EL1. */
function cpu_call_below
	mrs	x9, daif
	msr	daifset, #3
	stp	x9, x30, [sp, #-16]!
	sub	x2, sp, #CPU_STACK_GAP
	mov	x3, x0
	mov	x0, x1
	mrs	x1, CurrentEL
	cmp	x1, #2 << 2
	b.eq	2f
	b.hi	3f
	call_below el1, 0, svc
2:	call_below el2, PSR_EL1H, hvc
3:	call_below el3, PSR_EL1H, smc
back:	ldp	x9, x30, [sp], #16
	msr	daif, x9
	ret

function cpu_spin
	subs	x0, x0, #1
	b.ne	cpu_spin
	ret
	.size	cpu_spin, . - cpu_spin
	.global	cpu_spin_end
cpu_spin_end:

function cpu_hvc
	hvc	#0
	ret

function cpu_smc
	smc	#0
	ret
