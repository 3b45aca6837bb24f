/* SPDX-License-Identifier: MIT */
/* From the start-up code to main(), and from the vectors to a handler. */
#include "common/cpu.h"

#include "common/board.h"
#include "common/print.h"

#ifdef __aarch64__
#define PSR_OF_LEVEL(level) ((level) << 2 | 1)
#define PSR_MASKED 0x3c0
#else
#define PSR_OF_LEVEL(level) ((level) == 2 ? 0x1aU : 0x13U)
#define PSR_MASKED 0x1c0
#define PSR_THUMB 0x20
#endif

struct call {
	unsigned int level;
	void (*function)(void *);
	void *argument;
};

struct cpu_frame *(*cpu_interrupt_handler)(struct cpu_frame *frame);

static volatile unsigned int calls_in_progress, refusals;
static bool is_secure;

bool cpu_is_secure(void)
{
	return is_secure;
}

#ifndef __aarch64__
static void read_scr(void *unused __attribute__((unused)))
{
	(void)pmk_sysreg_read(PMK_REG(3, 0, 1, 1, 0));
}
#endif

void cpu_start(void)
{
	cpu_install_vectors();
#ifdef __aarch64__
	is_secure = cpu_level() == 3;
#else
	is_secure = !cpu_call_at(cpu_level(), read_scr, 0);
#endif
	board_init();
	main();
	board_power_off();
}

struct cpu_frame *cpu_exception(struct cpu_frame *frame, unsigned int kind)
{
	if (kind == CPU_INTERRUPT && cpu_interrupt_handler)
		return cpu_interrupt_handler(frame);
	if (kind == CPU_REFUSED && calls_in_progress) {
		refusals++;
		frame->pc += 4;
		return frame;
	}
	if (kind == CPU_CALL && calls_in_progress) {
		/* The end of cpu_call_below(): go on from there, at this level. */
		frame->psr = PSR_OF_LEVEL(cpu_level()) | PSR_MASKED;
		return frame;
	}
	print("\nBail out! unexpected %s at 0x%lx\n",
	      kind == CPU_REFUSED ? "undefined or trapped instruction" : "exception", frame->pc);
	board_power_off();
}

static void descend_from_el1(void *argument)
{
	const struct call *call = argument;

	if (call->level == 1)
		call->function(call->argument);
	else
		cpu_call_below(call->function, call->argument);
}

unsigned int cpu_call_at(unsigned int level, void (*function)(void *), void *argument)
{
	struct call call = { level, function, argument };
	unsigned int before = refusals;

	calls_in_progress++;
	if (level == cpu_level())
		function(argument);
	else if (cpu_level() == 1)
		descend_from_el1(&call);
	else
		cpu_call_below(descend_from_el1, &call);
	calls_in_progress--;
	return refusals - before;
}

struct cpu_frame *cpu_new_task(void *stack_end, void (*entry)(void))
{
	struct cpu_frame *frame = (struct cpu_frame *)((uintptr_t)stack_end & ~15UL) - 1;

	frame->pc = (uintptr_t)entry & ~1UL;
	frame->psr = PSR_OF_LEVEL(cpu_level());
#ifndef __aarch64__
	if ((uintptr_t)entry & 1)
		frame->psr |= PSR_THUMB;
#endif
	return frame;
}
