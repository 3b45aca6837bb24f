/* SPDX-License-Identifier: MIT */
/* QEMU's virt board: a PL011 console, a GIC of either version, and PSCI or a GPIO to power off. */
#include "common/board.h"
#include "common/cpu.h"
#include "common/gic.h"
#include "common/mmio.h"

#define GIC_DISTRIBUTOR 0x08000000
#define GIC_CPU_INTERFACE 0x08010000
#define GIC_REDISTRIBUTOR 0x080a0000

#define UART_DATA 0x09000000
#define UART_FLAGS 0x09000018
#define UART_FLAGS_FULL 0x20

/* Pin 0 of the PL061 that only Secure state can see. */
#define POWER_GPIO_PIN 0x090b0004
#define POWER_GPIO_DIRECTION 0x090b0400

#define PSCI_SYSTEM_OFF 0x84000008

void board_init(void)
{
	gic_init(GIC_DISTRIBUTOR, GIC_CPU_INTERFACE, GIC_REDISTRIBUTOR);
}

void board_putc(char c)
{
	while (mmio_read(UART_FLAGS) & UART_FLAGS_FULL)
		;
	mmio_write(UART_DATA, (unsigned char)c);
}

void board_power_off(void)
{
	cpu_mask_interrupts();
	if (cpu_is_secure()) {
		mmio_write(POWER_GPIO_DIRECTION, 1);
		mmio_write(POWER_GPIO_PIN, 1);
	} else if (cpu_level() == 2) {
		cpu_smc(PSCI_SYSTEM_OFF);
	} else {
		cpu_hvc(PSCI_SYSTEM_OFF);
	}
	for (;;)
		__asm__ volatile("wfi");
}
