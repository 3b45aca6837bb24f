/* SPDX-License-Identifier: MIT */
/* The vectors of PL1 and Hyp mode, and the parts of cpu.h that C cannot express. */
#include "common/cpu.h"
#include "common/function.inc"

#define FRAME_PC 64
#define MODE_USER 0x10
#define MODE_SVC 0x13
#define MODE_HYP 0x1a
#define MODE_MASK 0x1f
#define PSR_THUMB 0x20
#define PSR_MASKS 0x1c0
#define SCTLR_V 0x2000
#define SCTLR_TE 0x40000000
#define HCR_IMO_FMO 0x18
#define HSR_CLASS_HVC 0x12

	.syntax	unified
	.arch_extension sec
	.arch_extension virt
	.arm

/* Every PL1 exception is handled in Supervisor mode, so that only one stack is needed. */
.macro pl1_entry kind, lr_offset
	sub	lr, lr, #\lr_offset
	srsdb	sp!, #MODE_SVC
	cpsid	if, #MODE_SVC
	push	{r0-r12, lr}
	sub	sp, sp, #8
	mov	r1, sp
	stm	r1, {sp, lr}^
	mov	r1, #\kind
.endm

.macro hyp_entry kind
	sub	sp, sp, #8
	push	{r0-r12, lr}
	sub	sp, sp, #8
	mov	r1, #\kind
.endm

.macro call_handler
	mov	r0, sp
	bic	r2, r0, #7
	mov	sp, r2
	bl	cpu_exception
	mov	sp, r0
.endm

/* Interrupts go to the mode that the image was entered in. */
function cpu_install_vectors
	mrc	p15, 0, r0, c1, c0, 0	/* SCTLR */
	bic	r0, r0, #SCTLR_V
	bic	r0, r0, #SCTLR_TE
	mcr	p15, 0, r0, c1, c0, 0
	adr	r0, pl1_vectors
	mcr	p15, 0, r0, c12, c0, 0	/* VBAR */
	mrs	r0, cpsr
	and	r0, r0, #MODE_MASK
	cmp	r0, #MODE_HYP
	bne	1f
	adr	r0, hyp_vectors
	mcr	p15, 4, r0, c12, c0, 0	/* HVBAR */
	mov	r0, #HCR_IMO_FMO
	mcr	p15, 4, r0, c1, c1, 0	/* HCR */
1:	isb
	bx	lr

	.balign	32
pl1_vectors:
	.irp	target, abort, undefined, call, abort, abort, abort, interrupt, interrupt
	b	pl1_\target
	.endr
hyp_vectors:
	.irp	target, abort, undefined, abort, abort, abort, trap, interrupt, interrupt
	b	hyp_\target
	.endr

pl1_undefined:
	pl1_entry CPU_REFUSED, 4
	ldrd	r2, r3, [sp, #FRAME_PC]
	tst	r3, #PSR_THUMB
	addne	r2, r2, #2
	str	r2, [sp, #FRAME_PC]
	b	pl1_exception
pl1_call:
	pl1_entry CPU_CALL, 0
	b	pl1_exception
pl1_abort:
	pl1_entry CPU_ABORT, 4
	b	pl1_exception
pl1_interrupt:
	pl1_entry CPU_INTERRUPT, 4
pl1_exception:
	call_handler
	ldm	r0, {sp, lr}^
	add	sp, r0, #8
	pop	{r0-r12, lr}
	rfeia	sp!

hyp_undefined:
	hyp_entry CPU_REFUSED
	b	hyp_exception
hyp_trap:
	hyp_entry CPU_ABORT
	mrc	p15, 4, r0, c5, c2, 0	/* HSR */
	lsr	r0, r0, #26
	cmp	r0, #HSR_CLASS_HVC
	moveq	r1, #CPU_CALL
	b	hyp_exception
hyp_abort:
	hyp_entry CPU_ABORT
	b	hyp_exception
hyp_interrupt:
	hyp_entry CPU_INTERRUPT
hyp_exception:
	mrs	r2, elr_hyp
	mrs	r3, spsr
	strd	r2, r3, [sp, #FRAME_PC]
	call_handler
	ldrd	r2, r3, [sp, #FRAME_PC]
	msr	elr_hyp, r2
	msr	spsr_cxsf, r3
	add	sp, sp, #8
	pop	{r0-r12, lr}
	add	sp, sp, #8
	eret

/* Supervisor mode calls User mode, and Hyp mode calls Supervisor mode. */
function cpu_call_below
	push	{r4, lr}
	mrs	r4, cpsr
	cpsid	if
	sub	r2, sp, #CPU_STACK_GAP
	mov	r3, r0
	mov	r0, r1
	and	r1, r4, #PSR_MASKS
	and	ip, r4, #MODE_MASK
	cmp	ip, #MODE_HYP
	beq	2f
	orr	r1, r1, #MODE_USER
	msr	spsr_cxsf, r1
	adr	lr, 1f
	movs	pc, lr
1:	mov	sp, r2
	blx	r3
	svc	#0
	b	4f
2:	orr	r1, r1, #MODE_SVC
	msr	spsr_cxsf, r1
	adr	r1, 3f
	msr	elr_hyp, r1
	eret
3:	mov	sp, r2
	blx	r3
	hvc	#0
4:	msr	cpsr_c, r4
	pop	{r4, pc}

function cpu_spin
1:	subs	r0, r0, #1
	bne	1b
	bx	lr
	.size	cpu_spin, . - cpu_spin
	.global	cpu_spin_end
cpu_spin_end:

function cpu_hvc
	hvc	#0
	bx	lr

function cpu_smc
	smc	#0
	bx	lr
