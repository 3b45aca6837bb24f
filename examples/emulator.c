/* SPDX-License-Identifier: MIT */
/*
 * The virtual PMU in a toy emulator. Its guest asks for an interrupt every 1,000 instructions, and
 * half-way through it is migrated to another vCPU.
 */
#include <pmukit/vpmu.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* An emulator's decoder has these five fields from the MRS or MSR instruction. */
#define PMCR_EL0 PMK_VPMU_SYSREG(3, 3, 9, 12, 0)
#define PMCNTENSET_EL0 PMK_VPMU_SYSREG(3, 3, 9, 12, 1)
#define PMOVSCLR_EL0 PMK_VPMU_SYSREG(3, 3, 9, 12, 3)
#define PMCCNTR_EL0 PMK_VPMU_SYSREG(3, 3, 9, 13, 0)
#define PMINTENSET_EL1 PMK_VPMU_SYSREG(3, 0, 9, 14, 1)
#define PMEVCNTR0_EL0 PMK_VPMU_SYSREG(3, 3, 14, 8, 0)
#define PMEVTYPER0_EL0 PMK_VPMU_SYSREG(3, 3, 14, 12, 0)

enum {
	PERIOD = 1000,
	CYCLES_PER_INSTRUCTION = 2
};

struct vcpu {
	struct pmk_vpmu pmu;
	struct pmk_vpmu_soft counts;
	uint64_t instructions;
};

static void require(bool is_met, const char *what)
{
	if (is_met)
		return;
	fprintf(stderr, "emulator: cannot %s\n", what);
	exit(1);
}

static void vcpu_init(struct vcpu *vcpu)
{
	static const uint16_t events[] = { PMK_EVENT_INST_RETIRED, PMK_EVENT_CPU_CYCLES };
	const struct pmk_vpmu_config config = { .mode = PMK_VPMU_V3, .counters = 6 };

	vcpu->instructions = 0;
	pmk_vpmu_soft_init(&vcpu->counts, events, 2);
	require(pmk_vpmu_init(&vcpu->pmu, &config, &vcpu->counts.backend) == 0, "make the PMU");
	require(pmk_vpmu_load(&vcpu->pmu, &vcpu->counts.backend) == 0, "load the PMU");
}

/* The guest's kernel runs an MRS or MSR. A real emulator gives it an exception for a refusal. */
static uint64_t emulate(struct vcpu *vcpu, uint16_t reg, bool write, uint64_t value)
{
	struct pmk_vpmu_access access = {
		.form = PMK_VPMU_FORM_SYSREG, .reg = reg, .el = 1, .write = write, .value = value
	};

	require(pmk_vpmu_emulate(&vcpu->pmu, &access) == PMK_VPMU_DONE, "access a register");
	return access.value;
}

static void guest_writes(struct vcpu *vcpu, uint16_t reg, uint64_t value)
{
	emulate(vcpu, reg, true, value);
}

static void guest_starts_counting(struct vcpu *vcpu)
{
	guest_writes(vcpu, PMEVTYPER0_EL0, PMK_EVENT_INST_RETIRED);
	guest_writes(vcpu, PMEVCNTR0_EL0, (uint32_t)-PERIOD);
	guest_writes(vcpu, PMINTENSET_EL1, 1);
	guest_writes(vcpu, PMCNTENSET_EL0, 1 | 1U << PMK_CYCLE_COUNTER);
	guest_writes(vcpu, PMCR_EL0, 1);
}

static void guest_takes_interrupt(struct vcpu *vcpu)
{
	printf("interrupt after %" PRIu64 " instructions and %" PRIu64 " cycles\n",
	       vcpu->instructions, emulate(vcpu, PMCCNTR_EL0, false, 0));
	guest_writes(vcpu, PMOVSCLR_EL0, 1);
	guest_writes(vcpu, PMEVCNTR0_EL0, (uint32_t)-PERIOD);
}

/* Run guest code at EL0, in blocks that end at an overflow, so that its interrupt has no skid. */
static void run(struct vcpu *vcpu, uint64_t instructions)
{
	while (instructions) {
		uint64_t block = pmk_vpmu_soft_distance(&vcpu->counts, PMK_EVENT_INST_RETIRED, 0);

		if (block > instructions)
			block = instructions;
		instructions -= block;
		vcpu->instructions += block;
		pmk_vpmu_soft_add(&vcpu->counts, PMK_EVENT_INST_RETIRED, 0, block);
		pmk_vpmu_soft_add(&vcpu->counts, PMK_EVENT_CPU_CYCLES, 0,
				  block * CYCLES_PER_INSTRUCTION);
		if (pmk_vpmu_irq(&vcpu->pmu))
			guest_takes_interrupt(vcpu);
	}
}

static void migrate(struct vcpu *from, struct vcpu *to)
{
	unsigned char state[PMK_VPMU_STATE_SIZE];

	require(pmk_vpmu_save(&from->pmu, state, sizeof(state)) > 0, "save the PMU");
	require(pmk_vpmu_restore(&to->pmu, state, sizeof(state)) == 0, "restore the PMU");
	to->instructions = from->instructions;
	printf("migrated after %" PRIu64 " instructions\n", to->instructions);
}

int main(void)
{
	struct vcpu first, second;

	vcpu_init(&first);
	vcpu_init(&second);
	guest_starts_counting(&first);
	run(&first, 1500);
	migrate(&first, &second);
	run(&second, 1500);
	return 0;
}
