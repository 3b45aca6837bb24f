/* SPDX-License-Identifier: MIT */
/* Options, start, stop, reset and snapshots. */
#include "scenario.h"

#include "machine/threads.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void start_stop_reset(void)
{
	pmk_counters *counters =
		open_events(BOTH_EVENTS, (struct pmk_options){ .flags = PMK_START_DISABLED });
	uint64_t values[2];

	pmk_run_instructions(8 * MILLION);
	state("outcome_before_start", pmk_read(counters, values));
	state("before_start", values[0]);
	state("elapsed_before_start", pmk_elapsed_ns(counters));
	for (int round = 1; round <= 2; round++) {
		must(pmk_start(counters));
		pmk_run_instructions(round * 4 * MILLION);
		must(pmk_stop(counters));
		pmk_run_instructions(8 * MILLION);
	}
	state_totals("after_two_spells", counters);
	must(pmk_reset(counters));
	state("after_reset", first_total(counters));
	must(pmk_start(counters));
	pmk_run_instructions(4 * MILLION);
	first_total(counters);
	must(pmk_reset(counters));
	pmk_run_instructions(8 * MILLION);
	state("outcome_after_running_reset", pmk_read(counters, values));
	state("after_running_reset", values[0]);
	pmk_close(counters);
}

static void levels(void)
{
	pmk_counters *user = open_events("instructions,instructions:k",
					 (struct pmk_options){ .levels = PMK_USER });

	pmk_run_instructions(8 * MILLION);
	must(pmk_stop(user));
	state_totals("totals", user);
	pmk_close(user);
}

static pthread_barrier_t meeting;
static pid_t worker_tid;

static void *work(void *waits)
{
	if (waits) {
		worker_tid = pmk_own_tid();
		pthread_barrier_wait(&meeting);
		pthread_barrier_wait(&meeting);
	}
	pmk_run_instructions(waits ? 2 * MILLION : 4 * MILLION);
	return NULL;
}

/* This thread runs 1 million, an existing thread 2, a new thread 4 and a child process 8. */
static void count_family(const char *name, struct pmk_options options, bool of_worker)
{
	pthread_t existing, later;
	pmk_counters *counters;

	pthread_create(&existing, NULL, work, &meeting);
	pthread_barrier_wait(&meeting);
	options.pid = of_worker ? worker_tid : 0;
	counters = open_events("instructions:u", options);
	pmk_run_instructions(MILLION);
	pthread_barrier_wait(&meeting);
	pthread_join(existing, NULL);
	pthread_create(&later, NULL, work, NULL);
	pthread_join(later, NULL);
	if (fork() == 0) {
		pmk_run_instructions(8 * MILLION);
		_exit(0);
	}
	wait(NULL);
	state_totals(name, counters);
	pmk_close(counters);
}

static void targets(void)
{
	struct pmk_options process = { .target = PMK_TARGET_PROCESS };

	pthread_barrier_init(&meeting, NULL, 2);
	count_family("thread", (struct pmk_options){ 0 }, false);
	count_family("other_thread", (struct pmk_options){ 0 }, true);
	count_family("thread_and_children", (struct pmk_options){ .flags = PMK_FOLLOW_CHILDREN },
		     false);
	count_family("process", process, false);
	process.flags = PMK_EXISTING_THREADS;
	count_family("existing_threads", process, false);
	process.flags = PMK_FOLLOW_CHILDREN;
	count_family("process_and_children", process, false);
}

/* A quarter of the work on CPU 0 and the rest on CPU 1; then an interval on CPU 0 alone. */
static void quarter_on_first_cpu(void)
{
	pmk_snapshot *before, *after;
	struct pmk_result *interval;
	pmk_counters *counters;
	uint64_t values[2];

	move_to(0, 0);
	counters = open_events(BOTH_EVENTS, (struct pmk_options){ 0 });
	pmk_run_instructions(8 * MILLION);
	move_to(0, 1);
	run_known_work(24 * MILLION);
	state("outcome", pmk_read(counters, values));
	state_totals("totals", counters);
	state("read", values[0]);

	move_to(0, 0);
	must(pmk_snapshot_take(counters, &before));
	pmk_run_instructions(8 * MILLION);
	must(pmk_snapshot_take(counters, &after));
	must(pmk_diff(before, after, &interval));
	state_result("interval", interval);
	pmk_snapshot_free(before);
	pmk_snapshot_free(after);
	pmk_close(counters);
}

/* The rate changes as the multiplexing starts, so only the interval's own times scale it right. */
static void crowded_interval(void)
{
	pmk_counters *counters = open_events("instructions:u", (struct pmk_options){ 0 });
	pmk_snapshot *before, *after;
	struct pmk_result *interval;
	pmk_counters *crowd;
	uint64_t value;

	run_known_work(200 * MILLION);
	state("outcome_alone", pmk_read(counters, &value));
	crowd = open_events("r8,r8,r8,r8,r8,r8,r8,r8,r8", (struct pmk_options){ 0 });
	must(pmk_snapshot_take(counters, &before));
	run_known_work(200 * MILLION);
	must(pmk_snapshot_take(counters, &after));
	pmk_close(crowd);
	state("outcome_crowded", pmk_read(counters, &value));
	must(pmk_diff(before, after, &interval));
	state_result("interval", interval);
	pmk_snapshot_free(before);
	pmk_snapshot_free(after);
	pmk_close(counters);
}

const struct scenario control_scenarios[] = {
	{ "start-stop-reset", start_stop_reset },
	{ "levels", levels },
	{ "targets", targets },
	{ "quarter", quarter_on_first_cpu },
	{ "crowded-interval", crowded_interval },
	{ 0 },
};
