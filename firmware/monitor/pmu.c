/* SPDX-License-Identifier: MIT */
/* The virtual PMU, embedded: this is the worked example of docs/vpmu.md. */
#include "arch/fields.h"
#include "monitor.h"

/*
 * A counter's own interrupt may be late or missing, so the EL2 timer stands in for it, set for when
 * the next counter would be due at one event a nanosecond. If it is not due by then, we wait again.
 * The least wait lets the guest run at all, and grows while a counter is stuck just short of due.
 */
#define EVENTS_PER_SECOND 1000000000
#define LEAST_WAIT 256
#define LEAST_WAIT_WHEN_STUCK 8192

static void set_timer(struct cpu *cpu, uint64_t events)
{
	if (events == PMK_VPMU_NEVER) {
		write_sysreg(cnthp_ctl_el2, 0);
		return;
	}
	if (events < cpu->least_wait)
		events = cpu->least_wait;
	write_sysreg(cnthp_cval_el2,
		     read_sysreg(cntpct_el0) + (events * cpu->ticks_per_event >> 32) + 1);
	write_sysreg(cnthp_ctl_el2, 1);
}

static void watch_counters(struct cpu *cpu)
{
	cpu->least_wait = LEAST_WAIT;
	set_timer(cpu, pmk_vpmu_hardware_distance(&cpu->counters));
}

/* The host keeps the last `host_counters` event counters, to use through cpu->driver. */
void pmu_init_cpu(struct cpu *cpu, unsigned int host_counters)
{
	int error = pmk_drv_init(&cpu->driver, PMK_DRV_INTERRUPT);

	if (!error)
		error = pmk_vpmu_hardware_init(&cpu->counters, &cpu->driver, host_counters);
	if (error)
		fatal("the PMU cannot be shared (error %d): %s", -error,
		      pmk_drv_explain(cpu->driver.fault));
	write_sysreg(mdcr_el2, read_sysreg(mdcr_el2) | PMK_MDCR_EL2_TPM);
	cpu->ticks_per_event = (read_sysreg(cntfrq_el0) << 32) / EVENTS_PER_SECOND;
}

/* A vCPU that is not running gets its interrupt when it is next loaded. */
static void set_irq(struct pmk_vpmu *vpmu, bool level)
{
	const struct vcpu *vcpu = this_cpu()->vcpu;

	(void)level;
	if (vcpu && vpmu == &vcpu->pmu)
		gic_update_pmu_line(vcpu);
}

static unsigned int guest_features(void)
{
	uint64_t pfr0 = read_sysreg(id_aa64pfr0_el1);

	return PMK_VPMU_HAS_EL2 | (PMK_ID_FIELD(pfr0, PMK_ID_AA64PFR0_EL3) ? PMK_VPMU_HAS_EL3 : 0) |
	       (PMK_ID_FIELD(pfr0, PMK_ID_AA64PFR0_EL0) == 2 ? 0 : PMK_VPMU_NO_AARCH32) |
	       (guest_is_aarch32() ? PMK_VPMU_EL1_AARCH32 : 0);
}

void pmu_init_vcpu(const struct cpu *cpu, struct vcpu *vcpu, enum pmk_vpmu_mode mode)
{
	const struct pmk_vpmu_config config = {
		.mode = mode,
		.counters = cpu->counters.backend.counters,
		.features = guest_features(),
		.identity = read_sysreg(pmcr_el0) >> 16,
		.set_irq = set_irq,
	};

	if (pmk_vpmu_init(&vcpu->pmu, &config, &cpu->counters.backend))
		fatal("this CPU cannot show a guest mode %s", pmk_vpmu_mode_name(mode));
	vcpu->mode = mode;
}

void pmu_load(struct cpu *cpu, struct vcpu *vcpu)
{
	int error = pmk_vpmu_load(&vcpu->pmu, &cpu->counters.backend);

	if (error)
		fatal("this CPU cannot run the vCPU (error %d)", -error);
	cpu->vcpu = vcpu;
	pmmir_init(cpu);
	gic_update_pmu_line(vcpu);
	watch_counters(cpu);
}

void pmu_put(struct cpu *cpu)
{
	pmk_vpmu_put(&cpu->vcpu->pmu);
	cpu->vcpu = NULL;
	set_timer(cpu, PMK_VPMU_NEVER);
}

enum pmk_vpmu_result pmu_trap(struct cpu *cpu, struct pmk_vpmu_access *access)
{
	enum pmk_vpmu_result result = pmk_vpmu_emulate(&cpu->vcpu->pmu, access);

	/* Only a write can bring an overflow nearer. */
	if (access->write && result == PMK_VPMU_DONE)
		watch_counters(cpu);
	return result;
}

/* For the PMU's interrupt and the timer's alike. */
void pmu_interrupt(struct cpu *cpu, unsigned int el)
{
	uint64_t events;

	pmk_vpmu_sync(&cpu->vcpu->pmu, el);
	pmk_drv_handle_interrupt(&cpu->driver, read_sysreg(elr_el2));

	events = pmk_vpmu_hardware_distance(&cpu->counters);
	if (events >= cpu->least_wait)
		cpu->least_wait = LEAST_WAIT;
	else if (cpu->least_wait < LEAST_WAIT_WHEN_STUCK)
		cpu->least_wait *= 2;
	set_timer(cpu, events);
}
