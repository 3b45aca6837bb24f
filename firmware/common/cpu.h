/* SPDX-License-Identifier: MIT */
/*
 * The run-time of the bare-metal images. main() runs on one CPU, at the level where the image was
 * entered, with the MMU off and interrupts masked. The board powers off when it returns.
 */
#ifndef PMUKIT_FIRMWARE_CPU_H
#define PMUKIT_FIRMWARE_CPU_H

/* What the vectors tell cpu_exception(). */
#define CPU_INTERRUPT 0
#define CPU_REFUSED 1 /* an undefined or trapped instruction; the frame's pc is its address */
#define CPU_CALL 2    /* SVC, HVC or SMC */
#define CPU_ABORT 3

/* Left free below a level's stack pointer, for its handlers, while a lower level runs. */
#define CPU_STACK_GAP 2048

#ifndef __ASSEMBLER__

#include "driver/regs.h"

/* The interrupted state, on the stack of the code that was interrupted or of its handler. */
struct cpu_frame {
#ifdef __aarch64__
	unsigned long x[31], sp_el0;
#else
	unsigned long sp_user, lr_user; /* not kept in Hyp mode */
	unsigned long r[13], lr;
#endif
	unsigned long pc, psr;
};

int main(void);

#define cpu_level() pmk_drv_current_level()

/* True at EL3, and in AArch32's Secure modes. */
bool cpu_is_secure(void);

/* Serves IRQ and FIQ. It returns the frame to resume: at EL1, another task's switches tasks. */
extern struct cpu_frame *(*cpu_interrupt_handler)(struct cpu_frame *frame);

/* The frame that starts a task at this level, with interrupts unmasked. `entry` never returns. */
struct cpu_frame *cpu_new_task(void *stack_end, void (*entry)(void));

/*
 * Call a function at this level or at a lower one, but not at EL2 from EL3. Undefined and trapped
 * instructions, otherwise fatal, are stepped over; it returns how many there were.
 */
unsigned int cpu_call_at(unsigned int level, void (*function)(void *), void *argument);

/* Runs two instructions an iteration, and a fixed few more. `iterations` is not 0. */
void cpu_spin(unsigned long iterations);
extern const char cpu_spin_end[];

void cpu_hvc(unsigned long function);
void cpu_smc(unsigned long function);

static inline void cpu_mask_interrupts(void)
{
	pmk_drv_irq_save();
}

static inline void cpu_unmask_interrupts(void)
{
#ifdef __aarch64__
	__asm__ volatile("msr daifclr, #3; isb" : : : "memory");
#else
	__asm__ volatile("cpsie if; isb" : : : "memory");
#endif
}

/* Between cpu.c and the assembly files. */
_Noreturn void cpu_start(void);
void cpu_install_vectors(void);
void cpu_call_below(void (*function)(void *), void *argument);
struct cpu_frame *cpu_exception(struct cpu_frame *frame, unsigned int kind);

#endif
#endif
