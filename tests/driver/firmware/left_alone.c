/* SPDX-License-Identifier: MIT */
/* Sleep past 2^32 cycles on a 32-bit event counter, with no poll and no tick in between. */
#include <pmukit/driver.h>

#include "common/board.h"
#include "common/cpu.h"
#include "common/print.h"

#define PMU_INTERRUPT 23
#define TIMER_INTERRUPT 27

#define CNTV_TVAL PMK_REG(3, 3, 14, 3, 0)
#define CNTV_CTL PMK_REG(3, 3, 14, 3, 1)
#define CNTFRQ PMK_REG(3, 3, 14, 0, 0)

static struct pmk_drv_cpu cpu;
static struct pmk_drv_group group;
static volatile bool awake;

static struct cpu_frame *on_interrupt(struct cpu_frame *frame)
{
	int id = board_irq_acknowledge();

	if (id == PMU_INTERRUPT) {
		pmk_drv_handle_interrupt(&cpu, frame->pc);
	} else if (id == TIMER_INTERRUPT) {
		pmk_sysreg_write(CNTV_CTL, 0);
		pmk_isb();
		awake = true;
	}
	if (id >= 0)
		board_irq_end(id);
	return frame;
}

static void sleep_and_count(const char *name, unsigned int options, unsigned int seconds)
{
	struct pmk_drv_event event = { .code = PMK_EVENT_CPU_CYCLES };
	unsigned int status;
	uint64_t total;

	if (pmk_drv_init(&cpu, options) || pmk_drv_lend(&cpu, 1UL << PMK_CYCLE_COUNTER) ||
	    pmk_drv_open(&cpu, &group, &event, 1)) {
		print("Bail out! %s\n", pmk_drv_explain(cpu.fault));
		return;
	}
	pmk_drv_start(&group);
	awake = false;
	pmk_sysreg_write(CNTV_TVAL, seconds * pmk_sysreg_read(CNTFRQ));
	pmk_sysreg_write(CNTV_CTL, 1);
	while (!awake)
		__asm__ volatile("wfi");
	status = pmk_drv_read(&event, &total);
	pmk_drv_close(&group);
	print("%s %u: %llu %s\n", name, seconds, (unsigned long long)total,
	      pmk_drv_explain_status(status));
}

int main(void)
{
	cpu_interrupt_handler = on_interrupt;
	board_irq_set_enabled(PMU_INTERRUPT, true);
	board_irq_set_enabled(TIMER_INTERRUPT, true);
	cpu_unmask_interrupts();
	for (unsigned int seconds = 1; seconds <= 20; seconds++) {
		sleep_and_count("never polled", 0, seconds);
		sleep_and_count("interrupted", PMK_DRV_INTERRUPT, seconds);
	}
	return 0;
}
