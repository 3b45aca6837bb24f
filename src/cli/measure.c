/* SPDX-License-Identifier: MIT */
/* One measurement. */
#include "cli/measure.h"

#include "base/util.h"
#include "cli/child.h"
#include "cli/collector.h"
#include "cli/escape.h"
#include "count/counters.h"
#include "machine/threads.h"
#include "result/merge.h"

#include <unistd.h>

/* Only a parent can wait for a task, so we look this often what has become of one. */
#define WATCH_PERIOD_NS (20 * PMK_NS_PER_MS)

static const struct pmk_verdict pass_not_run = {
	PMK_NOT_COUNTED, "pass-not-run", "its run did not happen, as an earlier one was cut short"
};

static const struct pmk_verdict passes_changed = {
	PMK_NOT_COUNTED, "pass-not-run",
	"the number of free counters changed between runs, so its run counted other events"
};

static const struct pmk_verdict part_not_run = {
	PMK_NOT_COUNTED, "pass-not-run",
	"this CPU or thread was no longer there for the run that counts this event"
};

static const struct pmk_verdict reopened = {
	PMK_PARTIAL, "reopened",
	"counting paused while the events were opened again, for new CPUs or a new cgroup"
};

static const struct pmk_verdict no_usage = {
	PMK_NOT_COUNTED, "command-only",
	"this time is known only of a command that is counted with its children, once it has "
	"ended; try task-clock"
};

struct run {
	const struct cli_measurement *measurement;
	pmk_counters *counters;
	struct cli_child child;
	int witness; /* see escape.h */
	struct cli_watch watch;
	uint64_t started_ns, ended_ns;
	pmk_snapshot *previous;
};

static bool is_alive(enum pmk_target target, pid_t id)
{
	struct pmk_arena arena = { 0 };
	struct pmk_threads threads = { 0 };
	bool alive = pmk_thread_is_alive(id);

	/* A process outlives its first thread, which stays as a zombie. */
	if (!alive && target == PMK_TARGET_PROCESS)
		alive = pmk_threads_add_process(&arena, &threads, id) && threads.count > 1;
	pmk_arena_free(&arena);
	return alive;
}

static bool watched_tasks_ended(const struct pmk_options *options)
{
	for (size_t i = 0; i < options->pid_count; i++)
		if (is_alive(options->target, options->pids[i]))
			return false;
	return options->pid_count > 0;
}

/* `ended` is the command, if the result is of all its life and has its children; else NULL. */
static void fill_timings(struct pmk_result *result, const pmk_counters *counters,
			 const struct cli_child *ended)
{
	for (size_t i = 0; i < counters->event_count; i++) {
		struct pmk_value *value = result->total->events[i];
		enum pmk_timing timing = counters->events[i].timing;
		bool is_known = timing == PMK_TIMING_ELAPSED || ended;

		if (!timing)
			continue;
		if (timing == PMK_TIMING_ELAPSED)
			value->raw = result->total->elapsed_ns;
		else if (ended)
			value->raw = timing == PMK_TIMING_USER ? ended->user_ns : ended->system_ns;
		value->count = value->raw;
		value->enabled_ns = result->total->elapsed_ns;
		value->running_ns = is_known ? value->enabled_ns : 0;
		pmk_value_conclude(result, value, is_known ? (struct pmk_verdict){ 0 } : no_usage);
	}
}

/* The old counters go on if there can be no new ones, as while a CPU of -C is offline. */
static int renew(struct run *run)
{
	pmk_counters *fresh;

	if (pmk_open_renewable(&fresh, run->measurement->events, &run->measurement->options))
		return pmk_start(run->counters);
	pmk_snapshot_free(run->previous);
	run->previous = NULL;
	pmk_close(run->counters);
	run->counters = fresh;
	return 0;
}

static void mark_pause(struct pmk_result *result)
{
	pmk_scope_worsen(result, result->total, reopened);
	for (size_t i = 0; i < result->total->part_count; i++)
		pmk_scope_worsen(result, result->total->parts[i], reopened);
}

/* Leaves the snapshot of its end in `previous`, unless it renews the counters. */
static int end_interval(struct run *run, bool renews)
{
	struct pmk_result *interval = NULL;
	pmk_snapshot *now = NULL;
	/* New counters could not be tested while the old ones held the PMU. */
	int error = renews ? pmk_stop(run->counters) : 0;

	if (!error)
		error = pmk_snapshot_take(run->counters, &now);
	if (!error)
		error = pmk_diff(run->previous, now, &interval);
	if (error) {
		pmk_snapshot_free(now);
		return error;
	}
	pmk_snapshot_free(run->previous);
	run->previous = now;
	fill_timings(interval, run->counters, NULL);
	cli_mark_escape(interval, run->counters, run->witness, 0);
	cli_watch_mark(&run->watch, interval, run->counters);
	if (renews) {
		mark_pause(interval);
		error = renew(run);
	}
	if (!error)
		error = run->measurement->on_interval(run->measurement->context, interval,
						      pmk_now_ns() - run->started_ns);
	pmk_result_free(interval);
	return error;
}

static int wait_for_end(struct run *run)
{
	const struct cli_measurement *measurement = run->measurement;
	uint64_t period = measurement->interval_ns;
	uint64_t next_interval = period ? run->started_ns + period : CLI_NO_DEADLINE;
	bool watches = measurement->options.pid_count;
	int error = 0;

	while (cli_wait(&run->child, PMK_MIN(next_interval, watches ? pmk_now_ns() + WATCH_PERIOD_NS
								    : CLI_NO_DEADLINE)) ==
	       CLI_WAKE_DEADLINE) {
		cli_watch_look(&run->watch);
		if (!measurement->command && watched_tasks_ended(&measurement->options))
			break;
		if (!period || pmk_now_ns() < next_interval)
			continue;
		error = end_interval(run, measurement->renews && pmk_is_outdated(run->counters));
		if (error && !measurement->command)
			break;
		/* Stay on the grid, but skip the ticks that were missed. */
		next_interval += ((pmk_now_ns() - next_interval) / period + 1) * period;
		if (error)
			next_interval = CLI_NO_DEADLINE;
	}
	run->ended_ns = pmk_now_ns();
	cli_watch_look(&run->watch);
	return error;
}

static int open_counters(struct run *run, unsigned int pass)
{
	const struct cli_measurement *measurement = run->measurement;
	struct pmk_options options = measurement->options;

	if (cli_counts_command(measurement)) {
		options.pid = run->child.pid;
		options.flags |= PMK_START_ON_EXEC;
		run->witness = cli_witness_open(run->child.pid);
	}
	cli_watch_open(&run->watch, options.pids, options.pid_count);
	if (measurement->renews)
		return pmk_open_renewable(&run->counters, measurement->events, &options);
	if (measurement->in_passes)
		return pmk_open_pass(&run->counters, measurement->events, &options, pass);
	return pmk_open(&run->counters, measurement->events, &options);
}

static int take_result(struct run *run, struct pmk_result **result)
{
	const struct cli_child *ended = NULL;
	int error = run->measurement->interval_ns
			    ? end_interval(run, false)
			    : pmk_snapshot_take(run->counters, &run->previous);

	if (!error)
		error = pmk_diff(NULL, run->previous, result);
	if (error)
		return error;
	if (cli_counts_command(run->measurement)) {
		if (run->counters->flags & PMK_FOLLOW_CHILDREN)
			ended = &run->child;
		(*result)->total->elapsed_ns = run->ended_ns - run->started_ns;
		cli_mark_escape(*result, run->counters, run->witness, ended ? ended->user_ns : 0);
	}
	cli_watch_mark(&run->watch, *result, run->counters);
	fill_timings(*result, run->counters, ended);
	return 0;
}

/* Leaves the counters open, for their plan. */
static int run_once(struct run *run, unsigned int pass, struct pmk_result **result,
		    struct cli_ending *ending)
{
	const struct cli_measurement *measurement = run->measurement;
	int collector = measurement->command ? cli_collector_open() : -1;
	int error = 0;

	*result = NULL;
	run->witness = -1;
	if (measurement->command)
		error = cli_child_fork(&run->child, measurement->command, measurement->is_quiet);
	if (!error)
		error = open_counters(run, pass);
	run->started_ns = pmk_now_ns();
	if (!error && measurement->command)
		error = cli_child_release(&run->child);
	if (!error)
		error = wait_for_end(run);
	if (!error)
		error = take_result(run, result);
	cli_child_abandon(&run->child);
	if (run->witness >= 0)
		close(run->witness);
	cli_watch_close(&run->watch);
	cli_collector_close(collector, *result);
	pmk_snapshot_free(run->previous);
	*ending = (struct cli_ending){ run->child.wait_status, run->child.user_ns,
				       run->child.system_ns, pass + 1 };
	return error;
}

/* One of the later runs. */
struct pass {
	unsigned int number;
	const struct pmk_result *result; /* NULL if it is of no use */
	struct pmk_verdict absence;	 /* of what it has no value for */
};

/* Gives the events of one pass their values from its run; or, with none, says why not. */
static void take_pass(struct pmk_result *result, struct pmk_scope *into,
		      const struct pmk_scope *from, const pmk_counters *counters, struct pass pass)
{
	size_t next = 0;

	for (size_t i = 0; i < counters->event_count; i++) {
		if (into != result->total && counters->events[i].source == PMK_SOURCE_SHARED)
			continue;
		if (counters->plan.passes[i] == pass.number && from) {
			pmk_value_copy(result, into->events[next], from->events[next]);
		} else if (counters->plan.passes[i] == pass.number) {
			into->events[next]->core_type_count = 0;
			pmk_value_conclude(result, into->events[next], pass.absence);
		}
		next++;
	}
}

static void merge_pass(struct pmk_result *result, const pmk_counters *counters, struct pass pass)
{
	const struct pmk_scope *other = pass.result ? pass.result->total : NULL;
	struct pmk_scope *total = result->total;

	take_pass(result, total, other, counters, pass);
	for (size_t i = 0; i < total->part_count; i++)
		take_pass(result, total->parts[i],
			  other ? pmk_scope_find_part(other, total->parts[i]) : NULL, counters,
			  pass);
}

static bool have_same_passes(const pmk_counters *a, const pmk_counters *b)
{
	for (size_t i = 0; i < a->event_count; i++)
		if (a->plan.passes[i] != b->plan.passes[i])
			return false;
	return true;
}

static int run_later_passes(const struct run *first, struct pmk_result *result,
			    struct cli_ending *ending)
{
	int first_status = ending->wait_status;
	int error = 0;

	for (unsigned int pass = 1; pass < first->counters->plan.pass_count && !error; pass++) {
		struct run run = { .measurement = first->measurement };
		struct pmk_result *other = NULL;
		struct pass taken = { pass, NULL, pass_not_run };

		if (!cli_was_interrupted() && ending->wait_status == first_status)
			error = run_once(&run, pass, &other, ending);
		if (other && !error && !cli_was_interrupted() &&
		    ending->wait_status == first_status)
			taken = have_same_passes(first->counters, run.counters)
					? (struct pass){ pass, other, part_not_run }
					: (struct pass){ pass, NULL, passes_changed };
		merge_pass(result, first->counters, taken);
		pmk_result_free(other);
		pmk_close(run.counters);
	}
	return error;
}

int cli_measure(const struct cli_measurement *measurement, struct pmk_result **result,
		struct cli_ending *ending)
{
	struct run run = { .measurement = measurement };
	int error = run_once(&run, 0, result, ending);

	/* Counters on CPUs would go on holding the PMU through the later passes. */
	if (!error && run.counters->plan.pass_count > 1)
		error = pmk_stop(run.counters);
	if (!error)
		error = run_later_passes(&run, *result, ending);
	pmk_close(run.counters);
	return pmk_result_finish(*result, error, result);
}
