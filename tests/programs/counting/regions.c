/* SPDX-License-Identifier: MIT */
/* Named regions. */
#include "scenario.h"

#include "base/file.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void timed(const char *name, uint64_t instructions)
{
	PMK_REGION_BEGIN(name);
	pmk_run_instructions(instructions);
	PMK_REGION_END(name);
}

static void recurse(int depth) /* NOLINT(misc-no-recursion): that is the test */
{
	PMK_REGION_BEGIN("recursive");
	pmk_run_instructions(MILLION);
	if (depth > 1)
		recurse(depth - 1);
	PMK_REGION_END("recursive");
}

static void shapes(void)
{
	unsigned long calls_before;
	char name[16];

	errno = EDOM;
	PMK_REGION_BEGIN("loop");
	pmk_run_instructions(8 * MILLION);
	PMK_REGION_END("loop");
	state("keeps_errno", errno == EDOM);

	PMK_REGION_BEGIN("outer");
	for (int call = 0; call < 1000; call++) {
		PMK_REGION_BEGIN("short");
		pmk_run_instructions(1000);
		PMK_REGION_END("short");
	}
	PMK_REGION_END("outer");

	PMK_REGION_BEGIN("sleepy");
	usleep(50000);
	pmk_run_instructions(MILLION);
	PMK_REGION_END("sleepy");

	recurse(3);
	for (int i = 0; i < 6; i++) {
		snprintf(name, sizeof(name), "made-%d", i % 2);
		timed(name, (i + 1) * MILLION);
	}
	state_regions("regions");

	calls_before = costly_calls;
	timed("made-0", 2);
	recurse(2);
	state("costly_calls", costly_calls - calls_before);
}

static int open_descriptors(void)
{
	struct pmk_arena arena = { 0 };
	char **names;
	size_t count = pmk_list_directory(&arena, &names, "/proc/self/fd");

	pmk_arena_free(&arena);
	return (int)count;
}

static void *work_once(void *unused)
{
	timed("work", MILLION);
	return unused;
}

static void exited_threads(void)
{
	int descriptors;
	pthread_t thread;

	work_once(NULL);
	descriptors = open_descriptors();
	for (int i = 0; i < 70; i++) {
		pthread_create(&thread, NULL, work_once, NULL);
		pthread_join(thread, NULL);
	}
	state("leaked_descriptors", open_descriptors() - descriptors);
	state_regions("regions");
	pmk_regions_reset();
	state_regions("after_reset");
	work_once(NULL);
	state_regions("after_one_more");
}

static volatile bool is_done;

static void *serve(void *unused)
{
	while (!is_done) {
		PMK_REGION_BEGIN("request");
		pmk_run_instructions(100);
		PMK_REGION_END("request");
	}
	return unused;
}

/* Every call is the same, so a snapshot that is whole has a total of calls times that. */
static void service(void)
{
	int torn = 0, with_calls = 0;
	pthread_t threads[2];

	for (int i = 0; i < 2; i++)
		pthread_create(&threads[i], NULL, serve, NULL);
	for (int round = 0; round < 60; round++) {
		struct pmk_result *result;

		usleep(200 + round);
		must(pmk_regions_snapshot(&result));
		if (result->region_count && result->regions[0]->calls) {
			const struct pmk_value *value = result->regions[0]->events[0];
			uint64_t calls = result->regions[0]->calls;

			with_calls++;
			torn += value->count < calls * value->min ||
				value->count > calls * value->max || value->min < 100;
		}
		pmk_result_free(result);
		if (round % 2)
			pmk_regions_reset();
	}
	is_done = true;
	for (int i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
	state("with_calls", with_calls);
	state("torn", torn);
}

static void forked(void)
{
	timed("parent", 2 * MILLION);
	PMK_REGION_BEGIN("across");
	fflush(stdout);
	if (fork() == 0) {
		PMK_REGION_END("across");
		timed("child", 4 * MILLION);
		exit(0);
	}
	wait(NULL);
	PMK_REGION_END("across");
}

static void across_cpus(void)
{
	move_to(0, 0);
	timed("first", 8 * MILLION);
	PMK_REGION_BEGIN("both");
	pmk_run_instructions(8 * MILLION);
	move_to(0, 1);
	run_known_work(24 * MILLION);
	PMK_REGION_END("both");
	timed("second", 8 * MILLION);
	move_to(0, 0);
	timed("first again", 8 * MILLION);
	state_regions("regions");
}

const struct scenario region_scenarios[] = {
	{ "shapes", shapes }, { "exited-threads", exited_threads }, { "service", service },
	{ "forked", forked }, { "across-cpus", across_cpus },	    { 0 },
};
