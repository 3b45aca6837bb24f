/* SPDX-License-Identifier: MIT */
/* A guest that reports how the monitor treats it. tests/vpmu/test_monitor.py has the answers. */
#include "arch/fields.h"
#include "common/board.h"
#include "common/cpu.h"
#include "common/mmio.h"
#include "common/print.h"
#include "monitor/monitor.h"

#define GICD_SET_PENDING 0x08000200
#define GICR_PAGE 0x080b0000
#define BEYOND_RAM 0xf0000000
#define FIRST_SPARE_SPI 96
#define PSCI_MIGRATE 0xc4000005

/*
 * Runs the instruction, with `operand` in X0. It prints X0 after it, or the syndrome and the vector
 * of its exception. The vectors leave those in X9 and X10, and go on at X11 in EL1.
 */
#define TRY(name, instruction, operand)                                                \
	do {                                                                           \
		register uint64_t x0 __asm__("x0") = (operand), esr __asm__("x9") = 0; \
		register uint64_t vector __asm__("x10") = 0;                           \
		__asm__ volatile("adr x11, 9f\n" instruction "\n9:"                    \
				 : "+r"(x0), "+r"(esr), "+r"(vector)                   \
				 :                                                     \
				 : "x11", "x12", "cc", "memory");                      \
		report(name, x0, esr, vector);                                         \
	} while (0)

#define AT_EL0(instruction)                                                                         \
	"adr x9, 8f\n msr elr_el1, x9\n mov x9, #0x3c0\n msr spsr_el1, x9\n eret\n 8: " instruction \
	"\n svc #0"

extern const char probe_vectors[];
__asm__(".pushsection .text\n .balign 0x800\n probe_vectors:\n"
	".irp offset, 0, 0x200, 0x400\n .balign 0x200\n"
	"mrs x9, esr_el1\n mov x10, #\\offset\n br x11\n"
	".endr\n .popsection");

static void report(const char *name, uint64_t value, uint64_t esr, uint64_t vector)
{
	if (esr)
		print("%s exception 0x%lx at 0x%lx\n", name, esr, vector);
	else
		print("%s 0x%lx\n", name, value);
}

static void probe_memory(void)
{
	TRY("load-below", "ldr x0, [x0]", MONITOR_BASE - 8);
	TRY("load-first", "ldr x0, [x0]", MONITOR_BASE);
	TRY("store-last", "str xzr, [x0]", MONITOR_BASE + MONITOR_SIZE - 8);
	TRY("load-above", "ldr x0, [x0]", MONITOR_BASE + MONITOR_SIZE);
	TRY("store-detour", "str xzr, [x0]", DETOUR_ADDRESS);
	TRY("jump-in", "br x0", MONITOR_BASE);
	TRY("redistributor-pair", "ldp w0, w9, [x0]", GICR_PAGE + 0x400);
	TRY("store-then-move", "mov w12, #0xa0000000\n str w12, [x0], #4", GICR_PAGE + 0x400);
	TRY("move-then-load", "ldrb w12, [x0, #-1]!\n add x0, x12, x0, lsl #8", GICR_PAGE + 0x404);
	TRY("load-signed-64", "ldrsw x0, [x0]", GICR_PAGE + 0x400);
	TRY("load-signed-32", "ldrsb w0, [x0]", GICR_PAGE + 0x403);
	TRY("store-first-then-move", "str wzr, [x0], #4", MONITOR_BASE);
}

static void probe_registers(void)
{
	TRY("dfr0", "mrs x0, id_aa64dfr0_el1\n ubfx x0, x0, #8, #4", 0);
	TRY("cycles-advance",
	    "mrs x12, pmccntr_el0\n mrs x0, pmccntr_el0\n cmp x0, x12\n cset x0, hi", 0);
	TRY("pmmir", "mrs x0, s3_0_c9_c14_6", 77);
	TRY("brk", "brk #5", 0);
	TRY("udf", "udf #0", 0);
	TRY("pmmir-again", "mrs x0, s3_0_c9_c14_6", 77);
	TRY("pmmir-write", "msr s3_0_c9_c14_6, x0", 0);
	TRY("undefined-nowhere",
	    "msr elr_el1, x0\n mov x0, #0x2000000\n msr esr_el1, x0\n b probe_vectors + 0x200",
	    BEYOND_RAM);
	TRY("el0-refused", AT_EL0("mrs x0, pmccntr_el0"), 0);
	TRY("el0-opened", "msr pmuserenr_el0, x0\n" AT_EL0("mrs x0, pmccntr_el0"),
	    PMK_PMUSERENR_CR);
	TRY("el0-still-refused", AT_EL0("mrs x0, pmcr_el0"), 0);
	TRY("psci-migrate", "smc #0", PSCI_MIGRATE);
}

/* More than there are list registers. */
static void probe_many_interrupts(void)
{
	uint32_t taken = 0;

	for (unsigned int id = FIRST_SPARE_SPI; id < FIRST_SPARE_SPI + 16; id++)
		board_irq_set_enabled(id, true);
	mmio_write(GICD_SET_PENDING + FIRST_SPARE_SPI / 8, 0xffff);
	for (int tries = 0; tries < 100; tries++) {
		int id = board_irq_acknowledge();

		if (id >= 0) {
			taken ^= 1U << id % 32;
			board_irq_end(id);
		}
	}
	report("many-interrupts", taken, 0, 0);
}

int main(void)
{
	write_sysreg(vbar_el1, probe_vectors);
	TRY("pmmir-first", "isb\n mrs x0, s3_0_c9_c14_6", 77); /* before anything has trapped */
	probe_memory();
	probe_registers();
	probe_many_interrupts();
	return 0;
}
