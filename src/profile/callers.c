/* SPDX-License-Identifier: MIT */
/* From a sample to its stack: the kernel's chain of frame pointers, or our own unwinding. */
#include "profile/callers.h"

#include "base/util.h"
#include "profile/unwind.h"

enum {
	PERF_AARCH64_PC = 32,
	PERF_X86_IP = 8,
	FEWEST_ADDRESS_BITS = 36, /* that an arm64 kernel can give its processes */
};

static const struct pmk_isa aarch64 = { EM_AARCH64, 8, .sp = 31, .fp = 29, .lr = 30 };
static const struct pmk_isa arm = { EM_ARM, 4, .sp = PMK_ARM_SP, .fp = -1, .lr = PMK_ARM_LR };
static const struct pmk_isa x86_64 = { EM_X86_64, 8, .sp = 7, .fp = 6, .lr = -1 };

/* A file that has lost its features still shows the machine by the registers that it asks for. */
static int machine_of(const struct pmk_perf_file *file)
{
	const char *arch = file->profile->origin.arch;
	uint64_t registers = 0;

	if (arch && (!strcmp(arch, "aarch64") || !strcmp(arch, "arm64")))
		return EM_AARCH64;
	if (arch && pmk_starts_with(arch, "arm"))
		return EM_ARM;
	if (arch)
		return strcmp(arch, "x86_64") ? EM_NONE : EM_X86_64;
	for (size_t i = 0; i < file->attr_count; i++)
		registers |= file->attrs[i]->attr.sample_regs_user;
	if (registers >> aarch64.lr & 1)
		return EM_AARCH64;
	return registers == 0xffff ? EM_ARM : registers == 0xff0fff ? EM_X86_64 : EM_NONE;
}

static struct pmk_location *nowhere(struct pmk_profile *profile, const char *name)
{
	return pmk_module_location(pmk_profile_module(profile, PMK_MODULE_OPAQUE, name, NULL), 0);
}

void pmk_stack_builder_init(struct pmk_stack_builder *builder, const struct pmk_perf_file *file,
			    const struct pmk_tasks *tasks)
{
	struct pmk_build_id kernel_id = pmk_perf_file_build_id(file, PMK_KERNEL_NAME);
	struct pmk_profile *profile = builder->profile = file->profile;

	builder->machine = machine_of(file);
	builder->kernel =
		pmk_profile_module(profile, PMK_MODULE_KERNEL, PMK_KERNEL_NAME, &kernel_id);
	builder->unknown = nowhere(profile, "[unknown]");
	builder->hypervisor = nowhere(profile, "[hypervisor]");
	builder->guest = nowhere(profile, "[guest]");
	/* A signature lies above every address, however many bits the kernel gives those. */
	builder->address_mask = UINT64_MAX;
	if (builder->machine == EM_AARCH64)
		builder->address_mask =
			(tasks->address_bits | ((UINT64_C(1) << FEWEST_ADDRESS_BITS) - 1)) &
			~file->ledger.pointer_auth_mask;
}

static int dwarf_number(const struct pmk_isa *isa, int perf_number)
{
	static const int of_x86[] = { 0,  3,  2,  1,  4, 5, 6,	7,  -1, -1, -1, -1,
				      -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15 };

	if (isa == &x86_64)
		return perf_number < (int)PMK_ARRAY_SIZE(of_x86) ? of_x86[perf_number] : -1;
	return perf_number < (isa == &arm ? PMK_ARM_PC : PERF_AARCH64_PC) ? perf_number : -1;
}

/* False if the sample has no user registers that we know. */
static bool load_registers(const struct pmk_stack_builder *builder,
			   const struct pmk_perf_sample *sample, struct pmk_unwinder *unwinder,
			   uint64_t *pc)
{
	bool is_64 = sample->register_abi == PERF_SAMPLE_REGS_ABI_64;
	struct pmk_cursor values = sample->registers;
	const struct pmk_isa *isa;
	int pc_number;

	if (!values.left || builder->machine == EM_NONE ||
	    (builder->machine == EM_X86_64 && !is_64))
		return false;
	isa = builder->machine == EM_X86_64 ? &x86_64 : is_64 ? &aarch64 : &arm;
	pc_number = isa == &x86_64 ? PERF_X86_IP : is_64 ? PERF_AARCH64_PC : PMK_ARM_PC;
	*unwinder = (struct pmk_unwinder){ .isa = isa, .stack = sample->stack };
	for (uint64_t mask = sample->attr->attr.sample_regs_user; mask; mask &= mask - 1) {
		int number = __builtin_ctzll(mask);
		uint64_t value = pmk_take_u64(&values);

		if (number == pc_number)
			*pc = value;
		else if (dwarf_number(isa, number) >= 0)
			pmk_unwinder_set(unwinder, dwarf_number(isa, number), value);
	}
	unwinder->stack_address = unwinder->registers[isa->sp];
	return true;
}

/* The call may be the last instruction of its function, so step back into it, past the Thumb bit.
 */
static uint64_t call_before(const struct pmk_stack_builder *builder, uint64_t return_address)
{
	return (builder->machine == EM_ARM || builder->machine == EM_AARCH64
			? return_address & ~UINT64_C(1)
			: return_address) -
	       1;
}

static struct pmk_location *locate(const struct pmk_stack_builder *builder,
				   const struct pmk_view *view, unsigned int mode, uint64_t address)
{
	struct pmk_location *location;

	switch (mode) {
	case PERF_RECORD_MISC_KERNEL:
		return pmk_module_location(builder->kernel, address);
	case PERF_RECORD_MISC_HYPERVISOR:
		return builder->hypervisor;
	case PERF_RECORD_MISC_GUEST_KERNEL:
	case PERF_RECORD_MISC_GUEST_USER:
		return builder->guest;
	default:
		location = pmk_view_locate(view, address & builder->address_mask);
		return location ? location : builder->unknown;
	}
}

static bool push(struct pmk_stack_draft *draft, struct pmk_location *location)
{
	if (draft->depth == PMK_MAX_STACK_DEPTH)
		return false;
	draft->locations[draft->depth++] = location;
	return true;
}

static unsigned int mode_of_marker(uint64_t marker)
{
	switch (marker) {
	case PERF_CONTEXT_KERNEL:
		return PERF_RECORD_MISC_KERNEL;
	case PERF_CONTEXT_USER:
		return PERF_RECORD_MISC_USER;
	case PERF_CONTEXT_HV:
		return PERF_RECORD_MISC_HYPERVISOR;
	default:
		return PERF_RECORD_MISC_GUEST_KERNEL;
	}
}

/* Returns the index of the innermost user frame, or SIZE_MAX if there is none. */
static size_t follow_chain(struct pmk_stack_builder *builder, const struct pmk_view *view,
			   const struct pmk_perf_sample *sample)
{
	struct pmk_stack_draft *draft = &builder->draft;
	size_t user_leaf = sample->mode == PERF_RECORD_MISC_USER ? 0 : SIZE_MAX;
	struct pmk_cursor chain = sample->chain;
	unsigned int mode = sample->mode;
	bool is_exact = true, is_first = true;

	while (chain.left) {
		uint64_t address = pmk_take_u64(&chain);
		struct pmk_location *location;

		if (address >= (uint64_t)PERF_CONTEXT_MAX) {
			mode = mode_of_marker(address);
			is_exact = true;
			continue;
		}
		if (!is_first || address != sample->ip) {
			location = locate(builder, view, mode,
					  is_exact ? address : call_before(builder, address));
			/* Code without frame pointers has led the kernel astray: the rest is noise.
			 */
			if ((location == builder->unknown && !is_exact) || !push(draft, location))
				break;
			if (mode == PERF_RECORD_MISC_USER && user_leaf == SIZE_MAX)
				user_leaf = draft->depth - 1;
		}
		is_exact = is_first = false;
	}
	return user_leaf;
}

/* False if the stack ends before its thread's first function. */
static bool unwind(struct pmk_stack_builder *builder, const struct pmk_view *view,
		   struct pmk_unwinder unwinder)
{
	struct pmk_stack_draft *draft = &builder->draft;

	for (bool is_leaf = true;; is_leaf = unwinder.was_interrupted) {
		struct pmk_location *location = draft->locations[draft->depth - 1];
		enum pmk_step step = pmk_unwind_step(
			&unwinder, pmk_location_rules(builder->profile, location), is_leaf);

		if (step != PMK_STEP_TAKEN)
			return step == PMK_STEP_OUTERMOST;
		location = locate(builder, view, PERF_RECORD_MISC_USER,
				  unwinder.was_interrupted
					  ? unwinder.return_address
					  : call_before(builder, unwinder.return_address));
		if (location == builder->unknown || !push(draft, location))
			return false;
	}
}

/*
 * A leaf need not store a frame record, and no function has one at its first and last instructions:
 * the chain then skips the caller, whose address is in the link register. Without call-frame
 * information to say so, that register is stale if it points into the leaf itself.
 */
static void recover_caller(struct pmk_stack_builder *builder, const struct pmk_view *view,
			   size_t leaf_index, uint64_t link)
{
	struct pmk_stack_draft *draft = &builder->draft;
	struct pmk_location **leaf = &draft->locations[leaf_index];
	struct pmk_location *caller =
		locate(builder, view, PERF_RECORD_MISC_USER, call_before(builder, link));
	size_t outer = draft->depth - leaf_index - 1;
	const struct pmk_unwind_rules *rules;
	const struct pmk_symbol *symbol;

	if (caller == builder->unknown || draft->depth == PMK_MAX_STACK_DEPTH)
		return;
	rules = pmk_location_rules(builder->profile, *leaf);
	if (!rules->returns_by_link) {
		if (outer && leaf[1] == caller)
			return;
		symbol = pmk_location_symbol(builder->profile, *leaf);
		if (caller->module == (*leaf)->module &&
		    (!symbol || symbol == pmk_location_symbol(builder->profile, caller)))
			return;
	}
	memmove(leaf + 2, leaf + 1, outer * sizeof(void *));
	leaf[1] = caller;
	draft->depth++;
}

void pmk_build_stack(struct pmk_stack_builder *builder, const struct pmk_view *view,
		     const struct pmk_perf_sample *sample)
{
	struct pmk_stack_draft *draft = &builder->draft;
	struct pmk_unwinder unwinder;
	uint64_t pc = 0, link;
	size_t leaf;

	draft->depth = 0;
	push(draft, locate(builder, view, sample->mode, sample->ip));
	if (!sample->attr->event->has_stacks)
		return;
	leaf = follow_chain(builder, view, sample);
	if (!load_registers(builder, sample, &unwinder, &pc))
		return;
	if (sample->stack.left && pc) {
		leaf = leaf == SIZE_MAX ? draft->depth : leaf;
		draft->depth = leaf;
		if (!push(draft,
			  locate(builder, view, PERF_RECORD_MISC_USER, leaf ? pc : sample->ip)))
			return;
		builder->unwound++;
		builder->cut_short += !unwind(builder, view, unwinder);
		if (pmk_location_rules(builder->profile, draft->locations[leaf])->kind !=
		    PMK_RULES_NONE)
			return;
	}
	if (leaf != SIZE_MAX && pmk_unwinder_get(&unwinder, unwinder.isa->lr, &link))
		recover_caller(builder, view, leaf, link);
}

void pmk_stack_builder_finish(const struct pmk_stack_builder *builder)
{
	/* A few always do, such as those in the dynamic loader's first instructions. */
	if (builder->cut_short > builder->unwound / 20)
		pmk_profile_warn(builder->profile, "stacks-cut-short",
				 "%s of %s stacks end early: the copy of the stack was too small "
				 "(--call-graph dwarf,BYTES), or some code has no unwind tables",
				 pmk_grouped(builder->cut_short).text,
				 pmk_grouped(builder->unwound).text);
}
