/* SPDX-License-Identifier: MIT */
/* Makes the guest take an exception at its EL1, as the CPU would have. */
#include "monitor.h"

#define PSTATE_FLAGS 0xf0000000
#define PSTATE_DIT BIT(24)
#define PSTATE_PAN BIT(22)
#define PSTATE_SSBS BIT(12)
#define SCTLR_SPAN BIT(23) /* leave PAN as it is */
#define SCTLR_DSSBS BIT(44)

#define ESR_UNDEFINED BIT(25)
#define ESR_FETCH_ABORT (UINT64_C(0x20) << 26 | BIT(25))
#define ESR_DATA_ABORT (UINT64_C(0x24) << 26 | BIT(25))
#define ESR_FROM_EL1 BIT(26)
#define ESR_WRITE BIT(6)
#define ESR_EXTERNAL_ABORT 0x10

#define CPSR_KEPT 0xf84f0140 /* the flags, PAN, and the A and F masks */
#define CPSR_E BIT(9)
#define CPSR_I BIT(7)
#define CPSR_T BIT(5)
#define MODE_ABORT 0x117 /* with the A mask */
#define MODE_UNDEFINED 0x1b
#define X_LR_ABORT 20
#define X_LR_UNDEFINED 22
#define SCTLR_HIGH_VECTORS BIT(13)
#define SCTLR_EE BIT(25)
#define SCTLR_TE BIT(30)
#define TTBCR_LONG_FORMAT BIT(31)

static uint64_t vector_offset(uint64_t pstate)
{
	if (pstate & PSTATE_AARCH32)
		return 0x600;
	if (!FIELD(pstate, 2, 2))
		return 0x400;
	return pstate & 1 ? 0x200 : 0;
}

/* To an AArch64 EL1. */
void inject_exception(struct frame *frame, uint64_t esr)
{
	uint64_t sctlr = read_sysreg(sctlr_el1);

	write_sysreg(esr_el1, esr);
	write_sysreg(elr_el1, frame->pc);
	write_sysreg(spsr_el1, frame->pstate);
	frame->pc = read_sysreg(vbar_el1) + vector_offset(frame->pstate);
	frame->pstate = (frame->pstate & (PSTATE_FLAGS | PSTATE_DIT | PSTATE_PAN)) |
			(sctlr & SCTLR_SPAN ? 0 : PSTATE_PAN) |
			(sctlr & SCTLR_DSSBS ? PSTATE_SSBS : 0) | PSTATE_EL1H_MASKED;
}

static void enter_aarch32_mode(struct frame *frame, uint64_t mode, uint64_t vector)
{
	uint64_t sctlr = read_sysreg(sctlr_el1);

	frame->pc = (sctlr & SCTLR_HIGH_VECTORS ? 0xffff0000 : read_sysreg(vbar_el1)) + vector;
	frame->pstate = (frame->pstate & CPSR_KEPT) | (sctlr & SCTLR_SPAN ? 0 : PSTATE_PAN) |
			(sctlr & SCTLR_EE ? CPSR_E : 0) | (sctlr & SCTLR_TE ? CPSR_T : 0) | CPSR_I |
			mode;
}

void inject_undefined(struct frame *frame)
{
	if (!guest_is_aarch32()) {
		inject_exception(frame, ESR_UNDEFINED);
		return;
	}
	write_sysreg(spsr_und, frame->pstate);
	frame->x[X_LR_UNDEFINED] = frame->pc + (frame->pstate & CPSR_T ? 2 : 4);
	enter_aarch32_mode(frame, MODE_UNDEFINED, 0x04);
}

/* The guest sees a bus error, as if nothing were at that address. */
void inject_abort(struct frame *frame, bool is_fetch)
{
	uint64_t status = read_sysreg(tcr_el1) & TTBCR_LONG_FORMAT ? 0x210 : 0x8;

	/* In AArch32, this holds DFAR and IFAR, and ESR_EL1 holds DFSR. */
	write_sysreg(far_el1, read_sysreg(far_el2));
	if (!guest_is_aarch32()) {
		inject_exception(frame,
				 (is_fetch ? ESR_FETCH_ABORT : ESR_DATA_ABORT) |
					 (vector_offset(frame->pstate) < 0x400 ? ESR_FROM_EL1 : 0) |
					 (read_sysreg(esr_el2) & ESR_WRITE) | ESR_EXTERNAL_ABORT);
		return;
	}
	if (is_fetch)
		write_sysreg(ifsr32_el2, status);
	else
		write_sysreg(esr_el1, status);
	write_sysreg(spsr_abt, frame->pstate);
	frame->x[X_LR_ABORT] = frame->pc + (is_fetch ? 4 : 8);
	enter_aarch32_mode(frame, MODE_ABORT, is_fetch ? 0x0c : 0x10);
}
