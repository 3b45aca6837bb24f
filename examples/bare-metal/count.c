/* SPDX-License-Identifier: MIT */
/* Count the cycles and the instructions of one function. */
#include <pmukit/driver.h>

#include "common/cpu.h"
#include "common/print.h"

static struct pmk_drv_cpu cpu;
static struct pmk_drv_group group;
static struct pmk_drv_event events[] = {
	{ .code = PMK_EVENT_CPU_CYCLES },
	{ .code = PMK_EVENT_INST_RETIRED },
};

static void show(const char *name, const struct pmk_drv_event *event)
{
	uint64_t total;
	unsigned int status = pmk_drv_read(event, &total);

	print("%s: %llu (%s)\n", name, (unsigned long long)total, pmk_drv_explain_status(status));
}

int main(void)
{
	if (pmk_drv_init(&cpu, 0) || pmk_drv_open(&cpu, &group, events, 2)) {
		print("cannot count: %s\n", pmk_drv_explain(cpu.fault));
		return 1;
	}

	pmk_drv_start(&group);
	cpu_spin(500000); /* a million instructions */
	pmk_drv_stop(&group);

	show("cycles", &events[0]);
	show("instructions", &events[1]);
	pmk_drv_close(&group);
	return 0;
}
