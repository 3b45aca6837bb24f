/* SPDX-License-Identifier: MIT */
/* Firmware for QEMU's virt board that takes nothing from pmukit but the driver. */
#include <pmukit/driver.h>

#define UART_DATA ((volatile uint32_t *)0x09000000)

static struct pmk_drv_cpu cpu;
static struct pmk_drv_group group;
static struct pmk_drv_event events[] = {
	{ .code = PMK_EVENT_CPU_CYCLES },
	{ .code = PMK_EVENT_INST_RETIRED },
};

static void print(const char *text)
{
	while (*text)
		*UART_DATA = (unsigned char)*text++;
}

static void show(const char *name, const struct pmk_drv_event *event)
{
	char digits[21], *first = &digits[20];
	uint64_t total;
	unsigned int status = pmk_drv_read(event, &total);

	*first = '\0';
	do {
		*--first = (char)('0' + total % 10);
		total /= 10;
	} while (total);
	print(name);
	print(first);
	print(", ");
	print(pmk_drv_explain_status(status));
	print("\n");
}

static void run_a_million_instructions(void)
{
	unsigned long rounds = 500000;

	__asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(rounds) : : "cc");
}

int main(void)
{
	if (pmk_drv_init(&cpu, 0) || pmk_drv_open(&cpu, &group, events, 2)) {
		print("cannot count: ");
		print(pmk_drv_explain(cpu.fault));
		print("\n");
		return 1;
	}
	pmk_drv_start(&group);
	run_a_million_instructions();
	pmk_drv_stop(&group);

	show("cycles: ", &events[0]);
	show("instructions: ", &events[1]);
	return 0;
}
