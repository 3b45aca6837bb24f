/* SPDX-License-Identifier: MIT */
/* Run a loop of as many instructions as the argument says, for other tools to count. */
#include <stdlib.h>

int main(int argc, char **argv)
{
	unsigned long turns = argc == 2 ? strtoul(argv[1], NULL, 10) / 100 : 0;

	if (!turns)
		return 2;
	/* Long turns, since the emulator spends its time on branches. */
	__asm__ volatile("1: .rept 98\n nop\n .endr\n subs %0, %0, #1\n b.ne 1b"
			 : "+r"(turns)
			 :
			 : "cc");
	return 0;
}
