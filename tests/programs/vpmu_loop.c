/* SPDX-License-Identifier: MIT */
/* `vpmu_loop N` runs N instructions. `vpmu_loop N EVENT` also counts them, and prints how. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <pmukit/pmukit.h>

/* In long turns, since the emulator spends its time on branches. */
static void run(unsigned long instructions)
{
	unsigned long turns = instructions / 100;

	__asm__ volatile("1: .rept 98\n nop\n .endr\n subs %0, %0, #1\n b.ne 1b"
			 : "+r"(turns)
			 :
			 : "cc");
}

static int count(unsigned long instructions, const char *event)
{
	uint64_t before, after;
	pmk_counters *counters;
	int status;

	if (pmk_open(&counters, event, NULL) || pmk_read(counters, &before) < 0)
		return 1;
	run(instructions);
	status = pmk_read(counters, &after);
	printf("%" PRIu64 " %s %s\n", after - before, status ? "inexact" : "exact",
	       pmk_reads_registers(counters) ? "registers" : "kernel");
	pmk_close(counters);
	return 0;
}

int main(int argc, char **argv)
{
	unsigned long instructions = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;

	if (instructions < 100)
		return 2;
	if (argc > 2)
		return count(instructions, argv[2]);
	run(instructions);
	return 0;
}
