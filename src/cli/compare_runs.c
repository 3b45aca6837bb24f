/* SPDX-License-Identifier: MIT */
/* Commands take turns, so that a machine that warms up or gets busy does so for all alike. */
#include "cli/compare_runs.h"

#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/child.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FULL_BAR "##############################"

enum {
	CANNOT_RUN = 126 /* and 127, for a command that is not found */
};

struct progress {
	bool is_shown;
	uint64_t done, total, started_ns;
};

static void show_progress(const struct progress *progress, bool is_warm_up)
{
	uint64_t spent_s = (pmk_now_ns() - progress->started_ns) / PMK_NS_PER_S;
	int width = strlen(FULL_BAR), filled = width * progress->done / progress->total;

	if (!progress->is_shown)
		return;
	fprintf(stderr, "\r  [%-*.*s] %s %s of %s", width, filled, FULL_BAR,
		is_warm_up ? "warm-up, run" : "run", pmk_grouped(progress->done + 1).text,
		pmk_grouped(progress->total).text);
	if (spent_s && progress->done)
		fprintf(stderr, ", %s s left",
			pmk_grouped(spent_s * (progress->total - progress->done) / progress->done)
				.text);
	fputs("\033[K", stderr);
}

static int refuse_failure(const char *label, int status)
{
	if (WIFSIGNALED(status))
		return pmk_fail(ECHILD, "'%s' was killed (%s)", label, strsignal(WTERMSIG(status)));
	return pmk_fail(ECHILD, "'%s' exited with %d: see --show-output and --ignore-failure",
			label, WEXITSTATUS(status));
}

static int run_one(struct compare_runs *runs, size_t index, bool is_warm_up)
{
	struct cli_measurement measurement = runs->measurement;
	struct subject *subject = &runs->subjects[index];
	struct pmk_result *result;
	struct cli_ending ending;
	int error;

	measurement.command = runs->commands[index];
	error = cli_measure(&measurement, &result, &ending);
	if (error && WEXITSTATUS(ending.wait_status) >= CANNOT_RUN)
		runs->cannot_run = WEXITSTATUS(ending.wait_status);
	if (!error && ending.wait_status && !runs->ignores_failure && !cli_was_interrupted())
		error = refuse_failure(subject->label, ending.wait_status);
	if (error || is_warm_up || cli_was_interrupted())
		pmk_result_free(result);
	else
		subject->results[subject->result_count++] = result;
	return error;
}

int run_interleaved(struct compare_runs *runs)
{
	struct progress progress = { isatty(STDERR_FILENO) && runs->measurement.is_quiet,
				     .started_ns = pmk_now_ns() };
	uint64_t rounds = runs->warm_ups + runs->rounds;
	int error = 0;

	for (size_t i = 0; i < runs->count; i++)
		progress.total += runs->commands[i] ? rounds : 0;
	for (uint64_t round = 0; progress.total && round < rounds; round++) {
		/* Each round starts with another command: none always runs in another's wake. */
		for (size_t turn = 0; turn < runs->count && !error && !cli_was_interrupted();
		     turn++) {
			size_t index = (round + turn) % runs->count;

			if (!runs->commands[index])
				continue;
			show_progress(&progress, round < runs->warm_ups);
			error = run_one(runs, index, round < runs->warm_ups);
			progress.done++;
		}
	}
	if (progress.is_shown && progress.done)
		fputs("\r\033[K", stderr);
	return error;
}
