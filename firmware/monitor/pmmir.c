/* SPDX-License-Identifier: MIT */
/*
 * Gives a guest PMMIR_EL1 on a CPU that is older than PMUv3p4.
 *
 * There the register does not exist, so reading it is undefined at EL1, and no control traps that
 * to EL2. Yet Linux reads it as soon as it sees PMUv3p4. So we set breakpoints on the guest's own
 * vectors, and take back the exception if that was its cause. The price is the debug hardware:
 * such a guest has BRK, but no breakpoints, watchpoints or single steps.
 */
#include "arch/registers.h"
#include "arch/version.h"
#include "monitor.h"

#define MDCR_TDE BIT(8) /* debug exceptions and registers come here */
#define MDSCR_STEP BIT(0)
#define MDSCR_BREAKPOINTS BIT(15)
#define BREAK_AT_EL1 0x1e3
#define PSTATE_STEP BIT(21)
#define ESR_UNDEFINED BIT(25)

#define MRS_PMMIR (0xd5200000 | PMK_PMMIR << 5)
#define RT_MASK 31U

void pmmir_init(struct cpu *cpu)
{
	uint64_t pmuver = PMK_ID_FIELD(read_sysreg(id_aa64dfr0_el1), PMK_ID_AA64DFR0_PMUVER);

	cpu->lacks_pmmir = cpu->vcpu->mode >= PMK_VPMU_V3P4 && !guest_is_aarch32() &&
			   !pmk_has_pmmir(pmk_version_from_pmuver(pmuver));
	write_sysreg(mdcr_el2,
		     (read_sysreg(mdcr_el2) & ~MDCR_TDE) | (cpu->lacks_pmmir ? MDCR_TDE : 0));
	if (!cpu->lacks_pmmir)
		return;
	write_sysreg(oslar_el1, 0);
	write_sysreg(osdlr_el1, 0);
	write_sysreg(dbgbcr0_el1, BREAK_AT_EL1);
	write_sysreg(dbgbcr1_el1, BREAK_AT_EL1);
	write_sysreg(mdscr_el1, MDSCR_BREAKPOINTS);
	cpu->watched_vectors = UINT64_MAX;
	pmmir_follow_vectors(cpu);
}

/* No write of VBAR_EL1 traps. But a guest traps to learn that it has PMMIR, if not before. */
void pmmir_follow_vectors(struct cpu *cpu)
{
	uint64_t vectors = read_sysreg(vbar_el1);

	if (vectors == cpu->watched_vectors)
		return;
	cpu->watched_vectors = vectors;
	write_sysreg(dbgbvr0_el1, vectors); /* from EL1 on the stack of EL0, and on its own */
	write_sysreg(dbgbvr1_el1, vectors + 0x200);
}

void pmmir_breakpoint(struct cpu *cpu, struct frame *frame)
{
	bool undefined = read_sysreg(esr_el1) == ESR_UNDEFINED;
	uint32_t instruction = undefined ? guest_instruction(read_sysreg(elr_el1)) : 0;
	struct pmk_vpmu_access access = { .reg = PMK_PMMIR, .el = 1, .rt = instruction & RT_MASK };

	if ((instruction & ~RT_MASK) == MRS_PMMIR && pmu_trap(cpu, &access) == PMK_VPMU_DONE) {
		frame->pc = read_sysreg(elr_el1);
		frame->pstate = read_sysreg(spsr_el1);
		/* The guest could have forged this, and must not return to EL2. */
		frame->pstate = (frame->pstate & ~UINT64_C(0x1e)) | (PSTATE_EL1H_MASKED & 0x1e);
		pmk_vpmu_complete(&access, frame->x, &frame->pc, &frame->pstate);
		return;
	}
	/* The exception is the guest's own: step past the breakpoint. */
	write_sysreg(mdscr_el1, MDSCR_STEP);
	frame->pstate |= PSTATE_STEP;
}

void pmmir_stepped(void)
{
	write_sysreg(mdscr_el1, MDSCR_BREAKPOINTS);
}
