/* SPDX-License-Identifier: MIT */
/*
 * Runs a command in a setting that the doctor must recognise.
 *
 *   doctor_stage eperm|enosys|kill COMMAND...   under a seccomp filter on perf_event_open
 *   doctor_stage N COMMAND...                   while this process holds N counters of every CPU
 */
#include "perf/syscall.h"

#include <pmukit/pmu.h>

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool filter_perf(unsigned int action)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, action),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { sizeof(steps) / sizeof(*steps), steps };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

/* The first takes the cycle counter, and the others event counters. */
static bool hold_counters(long count)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW,
					.config = PMK_EVENT_CPU_CYCLES,
					.pinned = 1 };

	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++)
		for (long i = 0; i < count; i++)
			if (pmk_perf_open(&attr, -1, cpu, -1) < 0)
				return false;
	return true;
}

static bool stage(const char *setting)
{
	if (strcmp(setting, "eperm") == 0)
		return filter_perf(SECCOMP_RET_ERRNO | EPERM);
	if (strcmp(setting, "enosys") == 0)
		return filter_perf(SECCOMP_RET_ERRNO | ENOSYS);
	if (strcmp(setting, "kill") == 0)
		return filter_perf(SECCOMP_RET_KILL_PROCESS);
	return hold_counters(strtol(setting, NULL, 10));
}

int main(int argc, char **argv)
{
	int status = 0;

	if (argc < 3 || !stage(argv[1])) {
		perror("doctor_stage");
		return 125;
	}
	if (fork() == 0) {
		execvp(argv[2], argv + 2);
		_exit(127);
	}
	return wait(&status) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 126;
}
