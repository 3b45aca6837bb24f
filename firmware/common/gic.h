/* SPDX-License-Identifier: MIT */
/* The board_irq_ functions of board.h, for a GICv2 or a GICv3. */
#ifndef PMUKIT_FIRMWARE_GIC_H
#define PMUKIT_FIRMWARE_GIC_H

#include <stdint.h>

/*
 * The CPU's ID registers say which version it has. Only GICv2 uses `cpu_interface`, and only GICv3
 * `redistributor`, which is the boot CPU's.
 */
void gic_init(uintptr_t distributor, uintptr_t cpu_interface, uintptr_t redistributor);

#endif
