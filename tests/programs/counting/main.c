/* SPDX-License-Identifier: MIT */
/* scenario NAME: runs one. scenario without-perf COMMAND...: runs that as in a container. */
#include "scenario.h"

#include "result/json.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct pmk_json json;
unsigned long costly_calls;

/* The linker's --wrap sends the library's calls here. */
#define COUNT_CALLS(type, function, parameters, ...)                    \
	type __real_##function parameters;                              \
	type __wrap_##function parameters;                              \
	type __wrap_##function parameters                               \
	{                                                               \
		__atomic_add_fetch(&costly_calls, 1, __ATOMIC_RELAXED); \
		return __real_##function(__VA_ARGS__);                  \
	}

COUNT_CALLS(void *, malloc, (size_t size), size)
COUNT_CALLS(void *, calloc, (size_t count, size_t size), count, size)
COUNT_CALLS(int, pthread_mutex_lock, (pthread_mutex_t * mutex), mutex)

void state(const char *name, int64_t number)
{
	pmk_json_i64(&json, name, number);
}

void state_result(const char *name, struct pmk_result *result)
{
	pmk_json_begin_object(&json, name);
	pmk_json_result(&json, result);
	pmk_json_end_object(&json);
	pmk_result_free(result);
}

void state_totals(const char *name, pmk_counters *counters)
{
	struct pmk_result *result;

	must(pmk_totals(counters, &result));
	state_result(name, result);
}

void state_regions(const char *name)
{
	struct pmk_result *result;

	must(pmk_regions_snapshot(&result));
	state_result(name, result);
}

int must(int outcome)
{
	if (outcome >= 0)
		return outcome;
	fprintf(stderr, "failed with %d (errno %d): %s\n", outcome, errno, pmk_error());
	exit(1);
}

pmk_counters *open_events(const char *events, struct pmk_options options)
{
	pmk_counters *counters;

	options.size = sizeof(options);
	must(pmk_open(&counters, events, &options));
	return counters;
}

uint64_t first_total(pmk_counters *counters)
{
	uint64_t values[PMK_MAX_EVENTS];

	must(pmk_read(counters, values));
	return values[0];
}

void move_to(pid_t tid, int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	must(sched_setaffinity(tid, sizeof(cpus), &cpus));
}

void forbid(int call, int error)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { sizeof(filter) / sizeof(filter[0]), filter };

	must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	must(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

int main(int argc, char **argv)
{
	if (argc > 2 && strcmp(argv[1], "without-perf") == 0) {
		forbid(SYS_perf_event_open, EPERM);
		return must(execvp(argv[2], &argv[2]));
	}
	json.stream = stdout;
	for (size_t i = 0; argc == 2 && scenario_lists[i]; i++) {
		for (const struct scenario *scenario = scenario_lists[i]; scenario->name;
		     scenario++) {
			if (strcmp(scenario->name, argv[1]) != 0)
				continue;
			pmk_json_begin_document(&json, scenario->name);
			scenario->run();
			pmk_json_end_document(&json);
			return 0;
		}
	}
	fputs("no such scenario\n", stderr);
	return 2;
}
