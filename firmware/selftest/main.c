/* SPDX-License-Identifier: MIT */
/* The self-test on bare metal. */
#include <stddef.h>

#include "common/cpu.h"
#include "selftest/platform.h"

static void (*interrupt_handler)(uintptr_t pc);

void platform_spin(unsigned long instructions)
{
	cpu_spin(instructions / 2);
}

bool platform_is_in_spin(uintptr_t pc)
{
	return pc >= (uintptr_t)cpu_spin && pc < (uintptr_t)cpu_spin_end;
}

unsigned int platform_call_at(unsigned int level, void (*function)(void *), void *argument)
{
	return cpu_call_at(level, function, argument);
}

static struct cpu_frame *on_interrupt(struct cpu_frame *frame)
{
	interrupt_handler(frame->pc);
	return frame;
}

void platform_take_interrupts(void (*handler)(uintptr_t pc))
{
	cpu_mask_interrupts();
	interrupt_handler = handler;
	cpu_interrupt_handler = on_interrupt;
	if (handler)
		cpu_unmask_interrupts();
}

bool platform_is_secure(void)
{
	return cpu_is_secure();
}

#ifdef __aarch64__
const struct check *platform_checks(void)
{
	return NULL;
}
#endif

int main(void)
{
	return (int)selftest_run();
}
