/* SPDX-License-Identifier: MIT */
/*
 * The monitor, with two guests that take turns on CPU 0 while the host counts beside them. Half way
 * through, the second moves to CPU 1 as a saved state. tests/vpmu/test_monitor.py has the answers.
 */
#include "arch/fields.h"
#include "common/print.h"
#include "monitor/monitor.h"

#define TURNS 6
#define LAST_TURN_TOGETHER 3
#define HOST_WORK 500000
#define HOST_PERIOD 100000
#define NO_INTERRUPT 1023

struct guest {
	const char *name;
	uint64_t work; /* instructions in each turn */
	unsigned int overflow_turn;

	struct vcpu vcpu;
	struct frame frame;
	uint64_t stack_pointer;
	unsigned int turn;
	_Alignas(16) char stack[4096];

	/* As the guest itself saw them. */
	uint64_t instructions, cycles, interrupted_turns, interrupted_on;
};

static struct guest stays = { .name = "stays", .work = 1000000, .overflow_turn = 1 };
static struct guest moves = { .name = "moves",
			      .work = 3000000,
			      .overflow_turn = LAST_TURN_TOGETHER };
static struct guest *running;
static uint8_t travelling[PMK_VPMU_STATE_SIZE];

static struct pmk_drv_sample samples[256];
static struct pmk_drv_group host_group;
static struct pmk_drv_event host_events[] = {
	{ .code = PMK_EVENT_INST_RETIRED, .levels = PMK_DRV_EL2 },
	{ .code = PMK_EVENT_INST_RETIRED, .levels = PMK_DRV_EL1, .period = HOST_PERIOD },
};

static void spin(uint64_t instructions)
{
	__asm__ volatile("1: subs %0, %0, #2\n b.ne 1b" : "+r"(instructions) : : "cc");
}

/* The guests, at EL1 */

/* Each writes ones to every mask, as if the PMU were all its own. */
static void start_counting(uint64_t start)
{
	write_sysreg(pmcntenclr_el0, UINT64_MAX);
	write_sysreg(pmintenclr_el1, UINT64_MAX);
	write_sysreg(pmovsclr_el0, UINT64_MAX);
	write_sysreg(pmcr_el0, PMK_PMCR_P | PMK_PMCR_C);
	write_sysreg(pmevtyper0_el0, PMK_FILTER_NSH | PMK_EVENT_INST_RETIRED);
	write_sysreg(pmevtyper1_el0, PMK_EVENT_CHAIN);
	write_sysreg(pmevcntr0_el0, start);
	write_sysreg(pmintenset_el1, UINT64_MAX);
	write_sysreg(pmcntenset_el0, UINT64_MAX);
	write_sysreg(pmcr_el0, PMK_PMCR_E | PMK_PMCR_LC);
}

/* Interrupts stay masked, so an overflow is still pending when the turn ends. */
static void poll_interrupt(struct guest *guest)
{
	uint64_t intid;

	write_sysreg(icc_pmr_el1, 0xff);
	write_sysreg(icc_igrpen1_el1, 1);
	intid = read_sysreg(icc_iar1_el1);
	if (intid == NO_INTERRUPT)
		return;
	guest->interrupted_turns |= BIT(guest->turn);
	guest->interrupted_on = read_sysreg(mpidr_el1) & 0xff;
	write_sysreg(pmovsclr_el0, UINT64_MAX);
	write_sysreg(icc_eoir1_el1, intid);
}

static _Noreturn void guest_main(struct guest *guest)
{
	uint64_t start = BIT(32) - guest->overflow_turn * guest->work - guest->work / 2;

	start_counting(start);
	for (;;) {
		poll_interrupt(guest);
		spin(guest->work);
		guest->instructions =
			(read_sysreg(pmevcntr1_el0) << 32 | read_sysreg(pmevcntr0_el0)) - start;
		guest->cycles = read_sysreg(pmccntr_el0);
		__asm__ volatile("hvc #0" : : : "memory");
	}
}

/* The host, at EL2 */

struct vcpu *vcpu_of(unsigned int cpu_number __attribute__((unused)))
{
	return &running->vcpu;
}

static void create(struct cpu *cpu, struct guest *guest)
{
	pmu_init_vcpu(cpu, &guest->vcpu, PMK_VPMU_V3);
	guest->vcpu.line.enabled = true;
	guest->vcpu.line.group1 = true;
	guest->frame = (struct frame){ .x = { (uint64_t)guest },
				       .pc = (uint64_t)guest_main,
				       .pstate = PSTATE_EL1H_MASKED };
	guest->stack_pointer = (uint64_t)(guest->stack + sizeof(guest->stack));
}

static _Noreturn void resume(struct cpu *cpu, struct guest *guest, struct frame *frame)
{
	running = guest;
	*frame = guest->frame;
	write_sysreg(sp_el1, guest->stack_pointer);
	pmu_load(cpu, &guest->vcpu);
	enter_guest(frame);
}

static void check(int error, const char *what)
{
	if (error < 0)
		fatal("%s failed with %d", what, error);
}

void cpu_main(unsigned int number, bool is_first)
{
	struct cpu *cpu = cpu_init(number, false);
	struct frame frame;

	pmu_init_cpu(cpu, 2);
	if (!is_first) {
		pmu_init_vcpu(cpu, &moves.vcpu, PMK_VPMU_V3);
		check(pmk_vpmu_restore(&moves.vcpu.pmu, travelling, sizeof(travelling)), "restore");
		resume(cpu, &moves, &frame);
	}
	check(pmk_drv_set_ring(&cpu->driver, samples, 256), "the host's ring");
	check(pmk_drv_open(&cpu->driver, &host_group, host_events, 2), "the host's events");
	pmk_drv_start(&host_group);
	create(cpu, &stays);
	create(cpu, &moves);
	resume(cpu, &stays, &frame);
}

static void report_guest(const struct guest *guest)
{
	print("%s.instructions %lu\n%s.cycles %lu\n", guest->name, guest->instructions, guest->name,
	      guest->cycles);
	print("%s.interrupted_turns %lu\n%s.interrupted_on %lu\n", guest->name,
	      guest->interrupted_turns, guest->name, guest->interrupted_on);
}

static void report_host(struct cpu *cpu)
{
	struct pmk_drv_sample sample;
	uint64_t own, guests, periods = 0;
	unsigned int status;

	status = pmk_drv_read(&host_events[0], &own) | pmk_drv_read(&host_events[1], &guests);
	while (pmk_drv_take_sample(&cpu->driver, &sample))
		periods += sample.periods;
	print("host.own %lu\nhost.guests %lu\nhost.periods %lu\nhost.status %u\n", own, guests,
	      periods, status);
}

/* Counts are exact only while one CPU runs, so CPU 1 takes over when CPU 0 has finished. */
static _Noreturn void finish(struct cpu *cpu, const struct guest *guest)
{
	if (guest == &stays) {
		report_host(cpu);
		report_guest(guest);
		check(pmk_vpmu_save(&moves.vcpu.pmu, travelling, sizeof(travelling)), "save");
		check(firmware_call(PSCI_CPU_ON, 1, (uint64_t)cpu_entry, 0), "starting CPU 1");
	} else {
		report_guest(guest);
	}
	for (;;)
		firmware_call(guest == &stays ? PSCI_CPU_OFF : PSCI_SYSTEM_OFF, 0, 0, 0);
}

/* The end of a turn. */
void handle_call(struct frame *frame)
{
	struct cpu *cpu = this_cpu();
	struct guest *guest = running;

	pmu_put(cpu);
	guest->frame = *frame;
	guest->stack_pointer = read_sysreg(sp_el1);
	spin(HOST_WORK);
	if (++guest->turn == TURNS)
		finish(cpu, guest);
	if (cpu == &cpus[0])
		guest = guest == &stays && moves.turn <= LAST_TURN_TOGETHER ? &moves : &stays;
	resume(cpu, guest, frame);
}
