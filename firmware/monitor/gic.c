/* SPDX-License-Identifier: MIT */
/*
 * The GICv3 CPU interface. Every interrupt comes to the monitor, which passes the guest's own on
 * through list registers 1 to 3. List register 0 is the virtual PMU's line.
 */
#include "monitor.h"

#define LR_ACTIVE BIT(63)
#define LR_PENDING BIT(62)
#define LR_HARDWARE BIT(61) /* the guest's end of interrupt ends the physical one too */
#define LR_GROUP1 BIT(60)
#define LR_PRIORITY(priority) ((uint64_t)(priority) << 48)
#define LR_PHYSICAL(intid) ((uint64_t)(intid) << 32)
#define LR_REPORT_END BIT(41) /* with the maintenance interrupt */
#define FORWARDING_LRS 3

#define ICH_ENABLE BIT(0)
#define ICH_REPORT_ROOM BIT(1) /* with the maintenance interrupt */
#define ICC_SRE_ALL 15
#define ICC_CTLR_SPLIT_END BIT(1) /* EOIR drops the priority, and DIR deactivates */

#define FIRST_PPI 16
#define FIRST_SPECIAL 1020
#define FIRST_LPI 8192

static void write_lrs(const uint64_t lr[FORWARDING_LRS])
{
	write_sysreg(ich_lr1_el2, lr[0]);
	write_sysreg(ich_lr2_el2, lr[1]);
	write_sysreg(ich_lr3_el2, lr[2]);
}

void gic_init_cpu(void)
{
	write_sysreg(icc_sre_el2, ICC_SRE_ALL);
	__asm__ volatile("isb");
	write_sysreg(icc_pmr_el1, 0xff);
	write_sysreg(icc_bpr0_el1, 0);
	write_sysreg(icc_bpr1_el1, 0);
	write_sysreg(icc_ctlr_el1, ICC_CTLR_SPLIT_END);
	write_sysreg(icc_igrpen0_el1, 1);
	write_sysreg(icc_igrpen1_el1, 1);
	write_sysreg(ich_lr0_el2, 0);
	write_lrs((const uint64_t[FORWARDING_LRS]){ 0 });
	write_sysreg(ich_ap0r0_el2, 0);
	write_sysreg(ich_ap1r0_el2, 0);
	write_sysreg(ich_vmcr_el2, 0);
	write_sysreg(ich_hcr_el2, ICH_ENABLE);
}

bool gic_pmu_line_is_active(void)
{
	return read_sysreg(ich_lr0_el2) & LR_ACTIVE;
}

/*
 * A list register knows no levels. So the interrupt is withdrawn when the line falls, and while
 * the line is high we ask to hear of its end, to make it pending again.
 */
void gic_update_pmu_line(const struct vcpu *vcpu)
{
	uint64_t state = read_sysreg(ich_lr0_el2) & LR_ACTIVE;

	if (vcpu->line.enabled && pmk_vpmu_irq(&vcpu->pmu))
		state |= LR_REPORT_END | (state ? 0 : LR_PENDING);
	write_sysreg(ich_lr0_el2, state | (vcpu->line.group1 ? LR_GROUP1 : 0) |
					  LR_PRIORITY(vcpu->line.priority) | INTID_PMU);
}

/* An interrupt may be in one list register only, so one that is there already is raised again. */
static bool place(uint64_t lr[FORWARDING_LRS], uint64_t entry)
{
	uint64_t *vacant = NULL;

	for (int i = 0; i < FORWARDING_LRS; i++) {
		if (!(lr[i] & (LR_ACTIVE | LR_PENDING))) {
			vacant = &lr[i];
		} else if ((uint32_t)lr[i] == (uint32_t)entry) {
			lr[i] |= LR_PENDING;
			return true;
		}
	}
	if (vacant)
		*vacant = entry;
	return vacant;
}

static void place_waiting(struct cpu *cpu)
{
	uint64_t lr[] = { read_sysreg(ich_lr1_el2), read_sysreg(ich_lr2_el2),
			  read_sysreg(ich_lr3_el2) };
	unsigned int left = 0;

	for (unsigned int i = 0; i < cpu->waiting_count; i++)
		if (!place(lr, cpu->waiting[i]))
			cpu->waiting[left++] = cpu->waiting[i];
	cpu->waiting_count = left;
	write_lrs(lr);
	write_sysreg(ich_hcr_el2, ICH_ENABLE | (left ? ICH_REPORT_ROOM : 0));
}

static void forward(struct cpu *cpu, uint64_t entry)
{
	unsigned int i = 0;

	while (i < cpu->waiting_count && cpu->waiting[i] != entry)
		i++;
	if (i == MAX_WAITING)
		fatal("the guest leaves more than %d interrupts pending", MAX_WAITING);
	cpu->waiting[i] = entry;
	cpu->waiting_count += i == cpu->waiting_count;
	place_waiting(cpu);
}

void gic_interrupt(struct cpu *cpu, bool group1, unsigned int el)
{
	uint32_t intid = group1 ? read_sysreg(icc_iar1_el1) : read_sysreg(icc_iar0_el1);
	bool guest_ends_it = false;

	if (intid >= FIRST_SPECIAL && intid < FIRST_LPI)
		return;
	if (intid == INTID_PMU || intid == INTID_EL2_TIMER) {
		pmu_interrupt(cpu, el);
	} else if (intid == INTID_MAINTENANCE) {
		gic_update_pmu_line(cpu->vcpu);
		place_waiting(cpu);
	} else {
		guest_ends_it = intid >= FIRST_PPI && intid < FIRST_LPI;
		forward(cpu, LR_PENDING | LR_PRIORITY(read_sysreg(icc_rpr_el1)) | intid |
				     (group1 ? LR_GROUP1 : 0) |
				     (guest_ends_it ? LR_HARDWARE | LR_PHYSICAL(intid) : 0));
	}

	__asm__ volatile("isb"); /* a line must have fallen before its interrupt ends */
	if (group1)
		write_sysreg(icc_eoir1_el1, intid);
	else
		write_sysreg(icc_eoir0_el1, intid);
	if (!guest_ends_it && intid < FIRST_LPI)
		write_sysreg(icc_dir_el1, intid);
}

/* The virtual interface cannot send, so these writes trap. Each vCPU has its CPU's affinity. */
bool gic_send_sgi(const struct pmk_vpmu_access *access)
{
	bool aarch64 = access->form == PMK_VPMU_FORM_SYSREG;

	if (!access->write || access->form == PMK_VPMU_FORM_CP15)
		return false;
	if (access->reg == (aarch64 ? PMK_VPMU_SYSREG(3, 0, 12, 11, 5) : PMK_VPMU_CP15_PAIR(0, 12)))
		write_sysreg(icc_sgi1r_el1, access->value);
	else if (access->reg ==
		 (aarch64 ? PMK_VPMU_SYSREG(3, 0, 12, 11, 7) : PMK_VPMU_CP15_PAIR(2, 12)))
		write_sysreg(icc_sgi0r_el1, access->value);
	else
		return false;
	return true;
}
