/* SPDX-License-Identifier: MIT */
/* What our samples hold, and where. */
#include "sample/decode.h"

#define BIT(number) (UINT64_C(1) << (number))

#if defined(__aarch64__)
#define ALL_REGISTERS (BIT(33) - 1)
#define FRAME_REGISTERS (BIT(29) | BIT(30) | BIT(31) | BIT(32)) /* fp, lr, sp, pc */
#define LINK_REGISTER BIT(30)
#elif defined(__arm__)
#define ALL_REGISTERS (BIT(16) - 1)
#define FRAME_REGISTERS (BIT(11) | BIT(13) | BIT(14) | BIT(15)) /* fp, sp, lr, pc */
#define LINK_REGISTER BIT(14)
#elif defined(__x86_64__)
#define ALL_REGISTERS UINT64_C(0xff0fff) /* the kernel refuses ds, es, fs and gs */
#define FRAME_REGISTERS UINT64_C(0)
#define LINK_REGISTER UINT64_C(0)
#else
#define ALL_REGISTERS UINT64_C(0)
#define FRAME_REGISTERS UINT64_C(0)
#define LINK_REGISTER UINT64_C(0)
#endif

void pmk_ask_for_stacks(struct perf_event_attr *attr, enum pmk_stacks stacks, size_t stack_bytes)
{
	if (stacks == PMK_STACKS_NONE)
		return;
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->sample_regs_user = FRAME_REGISTERS;
	if (stacks == PMK_STACKS_COPY) {
		attr->sample_type |= PERF_SAMPLE_STACK_USER;
		attr->sample_regs_user = ALL_REGISTERS;
		attr->sample_stack_user = stack_bytes;
		attr->exclude_callchain_user = 1;
	}
	if (attr->sample_regs_user)
		attr->sample_type |= PERF_SAMPLE_REGS_USER;
}

uint64_t pmk_pointer_auth_mask(void)
{
#if defined(__aarch64__)
	/* Bit 55 is clear in a user's address. XPACLRI does nothing on a core without the feature.
	 */
	const uint64_t ones = BIT(55) - 1;
	register uint64_t address __asm__("x30") = ones;

	__asm__("hint #7" : "+r"(address));
	return ones ^ address;
#else
	return 0;
#endif
}

static enum pmk_level level_of(const struct perf_event_header *header)
{
	switch (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) {
	case PERF_RECORD_MISC_USER:
	case PERF_RECORD_MISC_GUEST_USER:
		return PMK_USER;
	case PERF_RECORD_MISC_HYPERVISOR:
		return PMK_HYPERVISOR;
	default:
		return PMK_KERNEL;
	}
}

/* This and the next return the word behind their field. */
static uint64_t *take_frames(uint64_t *words, struct pmk_sample *sample)
{
	size_t count = *words++;
	bool is_kernel = false;

	sample->frames = words;
	for (size_t i = 0; i < count; i++) {
		if (words[i] >= PERF_CONTEXT_MAX) {
			is_kernel = words[i] != PERF_CONTEXT_USER;
			continue;
		}
		words[sample->frame_count++] = words[i];
		sample->kernel_frame_count += is_kernel;
	}
	return words + count;
}

static uint64_t *take_registers(uint64_t *words, uint64_t mask, struct pmk_sample *sample)
{
	uint64_t abi = *words++;

	if (abi == PERF_SAMPLE_REGS_ABI_NONE) /* a thread of the kernel */
		return words;
	sample->register_mask = mask;
	sample->registers = words;
	/* A 32-bit program on a 64-bit kernel has its link register elsewhere. */
	if (mask & LINK_REGISTER && (abi == PERF_SAMPLE_REGS_ABI_64 || sizeof(long) == 4))
		sample->link_register = words[__builtin_popcountll(mask & (LINK_REGISTER - 1))] &
					~pmk_pointer_auth_mask();
	return words + __builtin_popcountll(mask);
}

static void take_stack(const uint64_t *words, struct pmk_sample *sample)
{
	size_t room = *words++;

	if (!room)
		return;
	sample->stack = words;
	sample->stack_bytes = words[room / sizeof(*words)];
}

void pmk_sample_decode(const struct perf_event_attr *attr, union pmk_record_copy *record,
		       struct pmk_sample *sample)
{
	struct pmk_sample_head *head = (void *)record;
	uint64_t *words = head->rest + !!(attr->sample_type & PERF_SAMPLE_PERIOD);

	*sample = (struct pmk_sample){
		.period = pmk_sample_period(attr, head),
		.ip = head->ip,
		.level = level_of(&head->header),
		.pid = (pid_t)head->pid,
		.tid = (pid_t)head->tid,
		.cpu = (int)head->cpu,
		.time_ns = head->time_ns,
	};
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
		words = take_frames(words, sample);
	if (attr->sample_type & PERF_SAMPLE_REGS_USER)
		words = take_registers(words, attr->sample_regs_user, sample);
	if (attr->sample_type & PERF_SAMPLE_STACK_USER)
		take_stack(words, sample);
}
