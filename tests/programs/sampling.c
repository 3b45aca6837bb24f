/* SPDX-License-Identifier: MIT */
/*
 * Samples itself through <pmukit/sample.h>, and prints what it got as JSON.
 *
 *	sampling plain | stacks | copies | paused | overrun | threads
 */
#include "base/json.h"
#include "base/util.h"
#include "perf/loop.h"

#include <pmukit/sample.h>

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
	PERIOD = 100000,
	LOOP = 80 * PERIOD,
	FUNCTION_BYTES = 64
};

static struct findings {
	uint64_t taken, weight, in_leaf, from_caller, with_stack, of_others, in_time;
} findings;

static __attribute__((noinline)) void leaf(void)
{
	pmk_run_instructions(LOOP);
}

static __attribute__((noinline)) void *caller(void *result)
{
	leaf();
	__asm__ volatile("" ::: "memory"); /* no tail call */
	return result;
}

static bool is_in(uintptr_t function, uint64_t address)
{
	return address - (function & ~(uintptr_t)1) < FUNCTION_BYTES;
}

static void take_samples(pmk_sampler *sampler, uint64_t start_ns)
{
	const struct pmk_sample *sample;

	while (pmk_sampler_next(sampler, &sample) > 0) {
		findings.taken++;
		findings.weight += sample->period;
		findings.in_leaf += is_in((uintptr_t)leaf, sample->ip) &&
				    sample->level == PMK_USER &&
				    (!sample->frame_count || sample->frames[0] == sample->ip);
		findings.from_caller += is_in((uintptr_t)caller, sample->link_register);
		findings.with_stack += sample->stack_bytes > 0 || sample->frame_count > 0;
		findings.of_others += sample->pid == getpid() && sample->tid != getpid();
		findings.in_time += sample->time_ns > start_ns && sample->time_ns < pmk_now_ns();
	}
}

static void print(const struct pmk_sampled_event *event)
{
	struct pmk_json json = { .stream = stdout };

	pmk_json_begin_document(&json, "sampling");
	pmk_json_string(&json, "status", pmk_status_name(event->status));
	pmk_json_string(&json, "reason_id", event->reason_id);
	pmk_json_u64(&json, "samples", event->samples);
	pmk_json_u64(&json, "lost", event->lost);
	pmk_json_u64(&json, "count", event->count);
	pmk_json_u64(&json, "taken", findings.taken);
	pmk_json_u64(&json, "weight", findings.weight);
	pmk_json_u64(&json, "in_leaf", findings.in_leaf);
	pmk_json_u64(&json, "from_caller", findings.from_caller);
	pmk_json_u64(&json, "with_stack", findings.with_stack);
	pmk_json_u64(&json, "of_others", findings.of_others);
	pmk_json_u64(&json, "in_time", findings.in_time);
	pmk_json_end_document(&json);
}

static void work(pmk_sampler *sampler, const char *mode)
{
	pthread_t thread;

	if (strcmp(mode, "threads") == 0) {
		pthread_create(&thread, NULL, caller, NULL);
		pthread_join(thread, NULL);
	}
	if (strcmp(mode, "paused") == 0) {
		caller(NULL);
		pmk_sampler_stop(sampler);
		caller(NULL);
		pmk_sampler_start(sampler);
	}
	if (strcmp(mode, "overrun") == 0)
		caller(NULL);
	caller(NULL);
	pmk_sampler_stop(sampler);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	const struct pmk_options process = { .size = sizeof(process),
					     .target = PMK_TARGET_PROCESS };
	const struct pmk_sampling sampling = {
		.size = sizeof(sampling),
		.period = PERIOD,
		.stacks = strcmp(mode, "stacks") == 0	? PMK_STACKS_FRAME_POINTER
			  : strcmp(mode, "copies") == 0 ? PMK_STACKS_COPY
							: PMK_STACKS_NONE,
		.buffer_bytes = strcmp(mode, "overrun") == 0 ? 4096 : 0,
	};
	const struct pmk_sample_summary *summary;
	uint64_t start_ns = pmk_now_ns();
	pmk_sampler *sampler;

	if (pmk_sampler_open(&sampler, "cycles:u", strcmp(mode, "threads") == 0 ? &process : NULL,
			     &sampling) < 0) {
		fprintf(stderr, "%s\n", pmk_error());
		return 1;
	}
	work(sampler, mode);
	if (pmk_sampler_summarize(sampler, &summary) < 0)
		return 1;
	take_samples(sampler, start_ns);
	print(summary->events[0]);
	pmk_sampler_close(sampler);
	return 0;
}
