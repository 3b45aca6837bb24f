/* SPDX-License-Identifier: MIT */
/* Runs a command several times, and prints its least cost in the lab and its peak memory. */
#include "base/util.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	RUNS = 3
};

int main(int argc, char **argv)
{
	uint64_t least = UINT64_MAX;
	struct rusage usage;
	int status;

	for (int run = 0; run < RUNS; run++) {
		uint64_t spent = pmk_now_ns();

		if (argc < 2)
			return 0; /* it serves as the command that does nothing, too */
		if (fork() == 0) {
			execvp(argv[1], &argv[1]);
			_exit(127);
		}
		if (wait4(-1, &status, 0, &usage) < 0 || status != 0)
			return 1;
		spent = pmk_now_ns() - spent;
		least = PMK_MIN(least, spent);
	}
	printf("cost: %llu\npeak-kb: %ld\n", (unsigned long long)least, usage.ru_maxrss);
	return 0;
}
