/* SPDX-License-Identifier: MIT */
/* Print the kernel's count of a loop of 8,000,000 instructions: tests the lab without libpmukit. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	int counter = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	unsigned long turns = 4000000;
	uint64_t count;

	if (counter < 0) {
		perror("perf_event_open");
		return 1;
	}
	__asm__ volatile("1: subs %0, %0, #1\n bne 1b" : "+r"(turns) : : "cc");
	if (read(counter, &count, sizeof(count)) != sizeof(count)) {
		perror("read");
		return 1;
	}
	printf("%" PRIu64 "\n", count);
	return 0;
}
