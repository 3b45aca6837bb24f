/* SPDX-License-Identifier: MIT */
/* What a port to a board supplies, in one file such as boards/virt.c. */
#ifndef PMUKIT_FIRMWARE_BOARD_H
#define PMUKIT_FIRMWARE_BOARD_H

#include <stdbool.h>

/* Runs before main(), with the MMU off, interrupts masked and the vectors in place. */
void board_init(void);
void board_putc(char c);
_Noreturn void board_power_off(void);

/*
 * The interrupt controller, as the boot CPU sees it. A board with a GIC calls gic_init(), which
 * brings these in. Interrupts are level-sensitive, begin disabled, and are numbered from 0.
 */
unsigned int board_irq_count(void);
void board_irq_set_enabled(unsigned int id, bool enabled);

/* Whether the line is high, also while the interrupt is disabled. */
bool board_irq_is_pending(unsigned int id);

/* The interrupt to serve and then to end, or -1 if there is none after all. */
int board_irq_acknowledge(void);
void board_irq_end(unsigned int id);

#endif
