/* SPDX-License-Identifier: MIT */
/* Starts the guest, with one vCPU on each CPU, and serves as its PSCI firmware. */
#include "monitor.h"

/* The loader may write these at MONITOR_ARGUMENTS. All zero boots QEMU's -kernel in v3p5. */
struct arguments {
	char mode[8];	  /* ended by a zero */
	uint64_t entry;	  /* of an ELF image; the others begin with QEMU's stub at RAM_BASE */
	uint64_t aarch32; /* nonzero if the guest is */
};

/* The stub passes the device tree to the kernel from this word of its own. */
#define STUB_DEVICE_TREE (RAM_BASE + 24)

#define PSTATE_SVC_MASKED 0x1d3
#define PSTATE_THUMB BIT(5)

#define PSCI_64_BIT 0x40000000
#define PSCI_VERSION 0x84000000
#define PSCI_CPU_SUSPEND 0x84000001
#define PSCI_AFFINITY_INFO 0x84000004
#define PSCI_MIGRATE_INFO_TYPE 0x84000006
#define PSCI_SYSTEM_RESET 0x84000009
#define PSCI_FEATURES 0x8400000a
#define PSCI_NOT_SUPPORTED (-1)
#define PSCI_INVALID_PARAMETERS (-2)

static const struct arguments *const arguments = (const struct arguments *)MONITOR_ARGUMENTS;
static struct vcpu vcpus[MAX_CPUS];
static struct frame first_frames[MAX_CPUS];

static enum pmk_vpmu_mode chosen_mode(void)
{
	int mode = arguments->mode[0] ? pmk_vpmu_mode_from_name(arguments->mode) : PMK_VPMU_V3P5;

	if (mode < 0)
		fatal("there is no mode '%s'", arguments->mode);
	return mode;
}

static void set_start(unsigned int number, uint64_t entry, uint64_t argument)
{
	struct frame *frame = &first_frames[number];

	frame->x[0] = argument;
	frame->pc = entry & ~BIT(0);
	if (arguments->aarch32)
		frame->pstate = PSTATE_SVC_MASKED | (entry & 1 ? PSTATE_THUMB : 0);
	else
		frame->pstate = PSTATE_EL1H_MASKED;
}

static void prepare_guest(void)
{
	memory_init();
	if (arguments->entry) {
		memory_reserve_in(RAM_BASE);
		set_start(0, arguments->entry, 0);
	} else {
		memory_reserve_in(*(const uint64_t *)STUB_DEVICE_TREE);
		set_start(0, RAM_BASE, 0);
	}
}

void cpu_main(unsigned int number, bool is_first)
{
	struct cpu *cpu = cpu_init(number, arguments->aarch32);
	struct frame frame;

	if (is_first)
		prepare_guest();
	memory_protect();
	pmu_init_cpu(cpu, 0);
	pmu_init_vcpu(cpu, &vcpus[number], chosen_mode());
	pmu_load(cpu, &vcpus[number]);
	frame = first_frames[number];
	enter_guest(&frame);
}

static int64_t start_cpu(uint64_t number, uint64_t entry, uint64_t argument)
{
	if (number >= redistributor_count())
		return PSCI_INVALID_PARAMETERS;
	set_start(number, entry, argument);
	return firmware_call(PSCI_CPU_ON, number, (uint64_t)cpu_entry, 0);
}

/* No call that takes an address may reach the real firmware, which would go there at EL2. */
static int64_t psci(uint32_t function, uint64_t a, uint64_t b, uint64_t c)
{
	switch (function & ~PSCI_64_BIT) {
	case PSCI_CPU_ON & ~PSCI_64_BIT:
		return start_cpu(a, b, c);
	case PSCI_CPU_SUSPEND:
		return 0; /* as if woken at once */
	case PSCI_CPU_OFF:
		pmu_put(this_cpu());
		return firmware_call(PSCI_CPU_OFF, 0, 0, 0);
	case PSCI_VERSION:
	case PSCI_FEATURES:
	case PSCI_AFFINITY_INFO:
	case PSCI_MIGRATE_INFO_TYPE:
	case PSCI_SYSTEM_OFF:
	case PSCI_SYSTEM_RESET:
		return firmware_call(function, a, b, 0);
	default:
		return PSCI_NOT_SUPPORTED;
	}
}

void handle_call(struct frame *frame)
{
	uint64_t *x = frame->x, width = x[0] & PSCI_64_BIT ? UINT64_MAX : UINT32_MAX;

	x[0] = psci(x[0], x[1] & width, x[2] & width, x[3] & width);
}

struct vcpu *vcpu_of(unsigned int cpu_number)
{
	return &vcpus[cpu_number];
}
