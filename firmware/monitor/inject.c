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

#define CPSR_T BIT(5)
#define X_LR_UNDEFINED 22
#define UNDEFINED_VECTOR 4
#define SCTLR_MMU BIT(0)
#define SCTLR_HIGH_VECTORS BIT(13)
#define SCTLR_TE BIT(30)

/* Vectors whose first entry is an undefined instruction, and whose second calls the monitor. */
_Alignas(4096) const uint32_t aarch32_detour[1024] = {
	0xe7f000f0, /* udf, in Arm state */
	0xe1400070, /* hvc */
	0x0000de00, /* udf, in Thumb state */
};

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

/*
 * We could enter Undefined mode for an AArch32 guest by writing SPSR_und, but QEMU loses that
 * write. So its CPU takes the exception for real, in a page of ours, with no MMU and no interrupts.
 */
static void start_detour(struct detour *detour, struct frame *frame)
{
	bool thumb = frame->pstate & CPSR_T;

	*detour = (struct detour){
		.active = true,
		.lr = frame->pc + (thumb ? 2 : 4),
		.sctlr = read_sysreg(sctlr_el1),
		.vbar = read_sysreg(vbar_el1),
		.vmcr = read_sysreg(ich_vmcr_el2),
	};
	write_sysreg(sctlr_el1, detour->sctlr & ~(SCTLR_MMU | SCTLR_HIGH_VECTORS | SCTLR_TE));
	write_sysreg(vbar_el1, DETOUR_ADDRESS);
	write_sysreg(ich_vmcr_el2, 0);
	frame->pc = DETOUR_ADDRESS + (thumb ? 8 : 0);
}

void inject_end_detour(struct detour *detour, struct frame *frame)
{
	detour->active = false;
	write_sysreg(sctlr_el1, detour->sctlr);
	write_sysreg(vbar_el1, detour->vbar);
	write_sysreg(ich_vmcr_el2, detour->vmcr);
	frame->x[X_LR_UNDEFINED] = detour->lr;
	frame->pc =
		(detour->sctlr & SCTLR_HIGH_VECTORS ? 0xffff0000 : detour->vbar) + UNDEFINED_VECTOR;
	frame->pstate |= detour->sctlr & SCTLR_TE ? CPSR_T : 0;
}

void inject_undefined(struct frame *frame)
{
	if (guest_is_aarch32())
		start_detour(&this_cpu()->detour, frame);
	else
		inject_exception(frame, ESR_UNDEFINED);
}

/* The guest sees a bus error, as if nothing were at that address. */
void inject_abort(struct frame *frame, bool is_fetch)
{
	uint64_t esr = is_fetch ? ESR_FETCH_ABORT : ESR_DATA_ABORT;

	if (guest_is_aarch32())
		fatal("the guest, at 0x%lx, reached for memory that is not its own", frame->pc);
	if (vector_offset(frame->pstate) < 0x400)
		esr |= ESR_FROM_EL1;
	write_sysreg(far_el1, read_sysreg(far_el2));
	inject_exception(frame, esr | (read_sysreg(esr_el2) & ESR_WRITE) | ESR_EXTERNAL_ABORT);
}
