/* SPDX-License-Identifier: MIT */
/* Two pre-empted tasks, each with its own counts, and their samples dumped on the console. */
#include <pmukit/driver.h>

#include "common/board.h"
#include "common/cpu.h"
#include "common/print.h"

/* As on QEMU's virt board. The self-test finds the PMU's on any other. */
#define PMU_INTERRUPT 23
#define TIMER_INTERRUPT 27

#define CNTV_TVAL PMK_REG(3, 3, 14, 3, 0)
#define CNTV_CTL PMK_REG(3, 3, 14, 3, 1)
#define TIME_SLICE 20000 /* ticks of the generic timer */

#define TASKS 2
#define RING_SIZE 128

static struct task {
	unsigned long instructions; /* the work that it does in user mode */
	struct pmk_drv_event events[2];
	struct cpu_frame *frame;
	unsigned int slices;
	unsigned long stack[1024];
} tasks[TASKS];

static struct pmk_drv_cpu cpu;
static struct pmk_drv_group groups[TASKS];
static struct pmk_drv_sample ring[RING_SIZE];

static int current = -1;
static unsigned int finished;

static struct cpu_frame *schedule(struct cpu_frame *frame)
{
	if (current >= 0)
		tasks[current].frame = frame;
	current = (current + 1) % TASKS;
	tasks[current].slices++;
	pmk_drv_switch(&cpu, &groups[current]); /* the context-switch hook */
	pmk_sysreg_write(CNTV_TVAL, TIME_SLICE);
	return tasks[current].frame;
}

static struct cpu_frame *on_interrupt(struct cpu_frame *frame)
{
	int id = board_irq_acknowledge();

	if (id == PMU_INTERRUPT)
		pmk_drv_handle_interrupt(&cpu, frame->pc); /* the interrupt hook */
	else if (id == TIMER_INTERRUPT)
		frame = schedule(frame);
	if (id >= 0)
		board_irq_end(id);
	return frame;
}

static void report(void)
{
	for (int id = 0; id < TASKS; id++) {
		uint64_t total;
		unsigned int status = pmk_drv_read(&tasks[id].events[0], &total);

		print("task %d: %llu instructions (%s) for a loop of %lu, in %u slices\n", id,
		      (unsigned long long)total, pmk_drv_explain_status(status),
		      tasks[id].instructions, tasks[id].slices);
	}
	pmk_drv_dump(&cpu, groups, TASKS, board_putc);
}

static void work(void *task)
{
	cpu_spin(((struct task *)task)->instructions / 2);
}

static void task_entry(void)
{
	cpu_call_at(0, work, &tasks[current]);
	cpu_mask_interrupts();
	if (++finished == TASKS) {
		report();
		board_power_off();
	}
	cpu_unmask_interrupts();
	for (;;)
		cpu_spin(1000);
}

/* Counting at EL0 alone leaves out the scheduler and the handlers. */
static int create_task(unsigned int id, unsigned long instructions)
{
	struct task *task = &tasks[id];
	int error;

	task->instructions = instructions;
	task->frame = cpu_new_task(task->stack + 1024, task_entry);
	task->events[0].levels = PMK_DRV_EL0;
	task->events[1].levels = PMK_DRV_EL0;
	task->events[1].period = 100000;
	error = pmk_drv_name_event(&cpu, &task->events[0], "inst_retired");
	if (!error)
		error = pmk_drv_name_event(&cpu, &task->events[1], "cpu_cycles");
	if (!error)
		error = pmk_drv_open_task(&cpu, &groups[id], task->events, 2, id);
	if (!error)
		pmk_drv_start(&groups[id]);
	return error;
}

int main(void)
{
	if (cpu_level() != 1) {
		print("this example must start at EL1\n");
		return 1;
	}
	if (pmk_drv_init(&cpu, PMK_DRV_INTERRUPT) || pmk_drv_set_ring(&cpu, ring, RING_SIZE) ||
	    create_task(0, 6000000) || create_task(1, 2000000)) {
		print("cannot count: %s\n", pmk_drv_explain(cpu.fault));
		return 1;
	}
	cpu_interrupt_handler = on_interrupt;
	board_irq_set_enabled(PMU_INTERRUPT, true);
	board_irq_set_enabled(TIMER_INTERRUPT, true);
	pmk_sysreg_write(CNTV_TVAL, 0);
	pmk_sysreg_write(CNTV_CTL, 1);
	cpu_unmask_interrupts();
	for (;;)
		cpu_spin(1000); /* until the first tick, which never comes back here */
}
