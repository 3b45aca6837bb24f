/* SPDX-License-Identifier: MIT */
/* Counting cgroups from a program. The cgroups a and a/b must exist. */
#include "scenario.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void work_in(const char *list_of_processes, uint64_t length)
{
	FILE *list = fopen(list_of_processes, "w");

	if (!list || fputs("0", list) < 0 || fclose(list) != 0)
		abort();
	run_known_work(length);
}

static void count_cgroups(void)
{
	const char *names[] = { "a", "/sys/fs/cgroup/a/b", "nope" };
	struct pmk_options options = { .size = sizeof(options),
				       .target = PMK_TARGET_CPUS,
				       .cgroups = names,
				       .cgroup_count = 2 };
	pmk_counters *counters = open_events("instructions:u", options);

	work_in("/sys/fs/cgroup/a/cgroup.procs", 8 * (uint64_t)MILLION);
	work_in("/sys/fs/cgroup/a/b/cgroup.procs", 4 * (uint64_t)MILLION);
	work_in("/sys/fs/cgroup/cgroup.procs", 2 * (uint64_t)MILLION);
	state("read", (int64_t)first_total(counters));
	state_totals("totals", counters);
	must(pmk_reset(counters));
	state("after_reset", (int64_t)first_total(counters));
	pmk_close(counters);

	options.cgroup_count = 3;
	state("missing", pmk_open(&counters, "cycles", &options));
	options.target = PMK_TARGET_THREAD;
	state("of_a_thread", pmk_open(&counters, "cycles", &options));
}

static void reset_after_removal(void)
{
	const char *path = "/sys/fs/cgroup/brief";
	pmk_counters *counters;

	must(mkdir(path, 0755));
	counters = open_events("instructions:u", (struct pmk_options){ .target = PMK_TARGET_CPUS,
								       .cgroups = &path,
								       .cgroup_count = 1 });
	must(rmdir(path));
	must(pmk_reset(counters));
	state_totals("totals", counters);
	pmk_close(counters);
}

const struct scenario cgroup_scenarios[] = { { "cgroups", count_cgroups },
					     { "reset-after-removal", reset_after_removal },
					     { 0 } };
