/* SPDX-License-Identifier: MIT */
/* Does one thing many times, and states by how much the process has grown. */
#include "stress.h"

#include "base/file.h"

#include <pmukit/sample.h>

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Enough to fill the caches of libc, and the list of exited threads. */
enum {
	WARM_UP = 100
};

struct footprint {
	int64_t descriptors, mappings, threads, mapped_kb, pinned_kb, heap_bytes;
};

static int64_t status_field(const char *key)
{
	char status[8192], value[64];

	expect(pmk_read_text(status, sizeof(status), "/proc/self/status") &&
		       pmk_find_field(status, key, value, sizeof(value)),
	       "cannot read /proc/self/status");
	return strtoll(value, NULL, 10);
}

static struct footprint measure(void)
{
	struct footprint now = { 0 };
	struct pmk_arena arena = { 0 };
	char *maps, **names;

	/* The polling thread ends within a period of its last handle. */
	for (int waits = 0; waits < 100 && status_field("Threads") > 1; waits++)
		usleep(20000);
	now.descriptors = (int64_t)pmk_list_directory(&arena, &names, "/proc/self/fd");
	pmk_arena_free(&arena);
	must((int)pmk_read_file("/proc/self/maps", 1 << 28, &maps));
	for (const char *line = maps; (line = strchr(line, '\n')); line++)
		now.mappings++;
	free(maps);
	now.threads = status_field("Threads");
	now.mapped_kb = status_field("VmSize");
	now.pinned_kb = status_field("VmPin");
	now.heap_bytes = (int64_t)mallinfo2().uordblks;
	return now;
}

static void state_growth(void (*once)(void))
{
	long rounds = setting("STRESS_ROUNDS", 100000);
	struct footprint before, after;

	for (long i = 0; i < WARM_UP; i++)
		once();
	before = measure();
	for (long i = 0; i < rounds; i++)
		once();
	after = measure();
	state("descriptors", after.descriptors - before.descriptors);
	state("mappings", after.mappings - before.mappings);
	state("threads", after.threads - before.threads);
	state("mapped_kb", after.mapped_kb - before.mapped_kb);
	state("pinned_kb", after.pinned_kb - before.pinned_kb);
	state("heap_bytes", after.heap_bytes - before.heap_bytes);
}

static void count_once(void)
{
	pmk_counters *counters = open_events(two_events(), (struct pmk_options){ 0 });
	struct pmk_result *result;

	first_total(counters);
	must(pmk_totals(counters, &result));
	expect(result->total->events[0]->status == PMK_EXACT, "a count is not exact");
	pmk_result_free(result);
	pmk_close(counters);
}

static void sample_once(void)
{
	struct pmk_sampling sampling = { .size = sizeof(sampling), .buffer_bytes = 4096 };
	const struct pmk_sample_summary *summary;
	pmk_sampler *sampler;

	must(pmk_sampler_open(&sampler, NULL, NULL, &sampling));
	must(pmk_sampler_summarize(sampler, &summary));
	pmk_sampler_close(sampler);
}

static void fail_once(void)
{
	struct pmk_options nobody = { .size = sizeof(nobody), .pid = INT32_MAX };
	pmk_counters *counters;
	pmk_sampler *sampler;

	expect(pmk_open(&counters, two_events(), &nobody) < 0 &&
		       pmk_open(&counters, "task-clock,{", NULL) < 0 &&
		       pmk_sampler_open(&sampler, NULL, &nobody, NULL) < 0,
	       "an open did not fail");
}

static void *mark(void *unused)
{
	must(pmk_region_begin("work"));
	must(pmk_region_end("work"));
	return unused;
}

static void run_thread_once(void)
{
	pthread_join(start_thread(mark, NULL), NULL);
}

static void leak_counters(void)
{
	state_growth(count_once);
}

static void leak_samplers(void)
{
	state_growth(sample_once);
}

static void leak_failures(void)
{
	state_growth(fail_once);
}

static void leak_threads(void)
{
	state_growth(run_thread_once);
}

const struct scenario leak_scenarios[] = {
	{ "leak-counters", leak_counters },
	{ "leak-samplers", leak_samplers },
	{ "leak-failures", leak_failures },
	{ "leak-threads", leak_threads },
	{ NULL, NULL },
};
