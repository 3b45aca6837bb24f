/* SPDX-License-Identifier: MIT */
/* The self-test on the virtual PMU's software back end. It exits with 1 if a check fails. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/board.h"
#include "machine.h"
#include "selftest/platform.h"

/* Not the customary one, and beside a line that is always high: the self-test must find it. */
#define PMU_LINE 70
#define NOISY_LINE 23

static void (*interrupt_handler)(uintptr_t pc);
static bool line_enabled;

void board_putc(char c)
{
	putchar(c);
}

unsigned int board_irq_count(void)
{
	return 96;
}

void board_irq_set_enabled(unsigned int id, bool enabled)
{
	if (id == PMU_LINE)
		line_enabled = enabled;
	machine->handler = line_enabled ? interrupt_handler : NULL;
}

bool board_irq_is_pending(unsigned int id)
{
	return id == NOISY_LINE || (id == PMU_LINE && pmk_vpmu_irq(&machine->vpmu));
}

int board_irq_acknowledge(void)
{
	return board_irq_is_pending(PMU_LINE) ? PMU_LINE : -1;
}

void board_irq_end(unsigned int id __attribute__((unused)))
{
}

void platform_spin(unsigned long instructions)
{
	machine_run(instructions);
}

bool platform_is_in_spin(uintptr_t pc)
{
	return pc == MACHINE_RUN_PC;
}

unsigned int platform_call_at(unsigned int level, void (*function)(void *), void *argument)
{
	unsigned int caller = machine->level, before = machine->refusals;

	machine->level = level;
	function(argument);
	machine->level = caller;
	return machine->refusals - before;
}

void platform_take_interrupts(void (*handler)(uintptr_t pc))
{
	interrupt_handler = handler;
	board_irq_set_enabled(PMU_LINE, line_enabled);
}

bool platform_is_secure(void)
{
	return false;
}

const struct check *platform_checks(void)
{
	return NULL;
}

int main(int argc, char **argv)
{
	static struct machine cpu;
	int mode = argc > 1 ? pmk_vpmu_mode_from_name(argv[1]) : -1;
	unsigned long counters = argc > 2 ? strtoul(argv[2], NULL, 10) : mode < PMK_VPMU_V1 ? 0 : 6;
	bool aarch32 = mode == PMK_VPMU_V1 || mode == PMK_VPMU_V2 ||
		       (argc > 3 && !strcmp(argv[3], "aarch32"));

	if (mode < 0 || machine_init(&cpu, mode, counters, aarch32)) {
		fprintf(stderr, "usage: %s MODE [COUNTERS [aarch32]]\n", argv[0]);
		return 2;
	}
	cpu.access_cost = 2;
	cpu.skid = 20;
	return selftest_run() != 0;
}
