/* SPDX-License-Identifier: MIT */
/* pmukit stat: measure, perhaps several times, and write the result. */
#include "analysis/saved.h"
#include "base/error.h"
#include "base/file.h"
#include "base/shortage.h"
#include "base/util.h"
#include "cli/child.h"
#include "cli/cli.h"
#include "cli/metric_options.h"
#include "cli/output.h"
#include "cli/stat_options.h"
#include "cli/stat_textfile.h"
#include "result/merge.h"
#include "result/metrics.h"

#include <string.h>

struct stat_command {
	struct cli_stat_options options;
	struct cli_stat_report report;
	struct pmk_machine_metrics metrics;
	struct pmk_output output;
	struct cli_textfile textfile;
	const char *output_name;
	enum pmk_status worst;
};

static bool is_shown(const struct stat_command *command, const struct pmk_scope *total,
		     size_t event)
{
	return event < command->options.optional_from ||
	       total->events[event]->status < PMK_IMPLAUSIBLE ||
	       (total->events[event]->status == PMK_NOT_COUNTED &&
		strcmp(total->events[event]->reason_id, "counters-busy") == 0);
}

/* Nobody asked for the optional defaults, so a core that lacks them has nothing to explain. */
static void drop_absent_defaults(const struct stat_command *command, struct pmk_scope *total)
{
	size_t kept = 0;

	if (command->options.optional_from == SIZE_MAX)
		return;
	for (size_t i = 0; i < total->event_count; i++) {
		if (!is_shown(command, total, i))
			continue;
		for (size_t j = 0; j < total->part_count; j++)
			total->parts[j]->events[kept] = total->parts[j]->events[i];
		total->events[kept++] = total->events[i];
	}
	total->event_count = kept;
	for (size_t j = 0; j < total->part_count; j++)
		total->parts[j]->event_count = kept;
}

static int add_metrics(const struct stat_command *command, struct pmk_result *result)
{
	if (result->region_count && pmk_result_status(result) == PMK_ESTIMATED)
		pmk_result_warn(result,
				"the command and its regions share the counters: set PMUKIT_EVENTS="
				"task-clock to leave them to the command, or use PMUKIT_METRICS "
				"without `stat` for the regions alone");
	return pmk_selection_evaluate(&command->metrics.selection, result);
}

static int write_result(void *context, struct pmk_result *result, uint64_t interval_end_ns)
{
	struct stat_command *command = context;
	int error = 0;

	drop_absent_defaults(command, result->total);
	if (command->options.metrics)
		error = add_metrics(command, result);
	else if (command->options.write == cli_stat_write_json)
		error = add_default_ipc(result); /* the table has it beside the instructions */
	if (pmk_result_status(result) > command->worst)
		command->worst = pmk_result_status(result);
	if (!error && command->options.is_prometheus)
		error = cli_textfile_write(&command->textfile, &command->report, result,
					   interval_end_ns);
	else if (!error)
		error = command->options.write(&command->report, result, interval_end_ns);
	if (!error)
		error = pmk_shortage();
	if (!error && command->report.stream)
		error = pmk_flush(command->report.stream, command->output_name);
	/* Intervals are for watching, so their file takes its place as soon as it has one. */
	if (!error && interval_end_ns && command->output.stream)
		error = pmk_output_publish(&command->output);
	return error;
}

/* A run that fails or is interrupted is the last, and counts only if it is the first. */
static int measure_runs(struct stat_command *command, struct pmk_result **runs)
{
	struct cli_stat_report *report = &command->report;
	uint64_t user_ns = 0, system_ns = 0;

	while (report->run_count < command->options.repeats && !cli_was_interrupted() &&
	       !report->ending.wait_status) {
		struct pmk_result **run = &runs[report->run_count];
		int error = cli_measure(&command->options.measurement, run, &report->ending);

		if (error)
			return error;
		if (report->run_count && (cli_was_interrupted() || report->ending.wait_status)) {
			pmk_result_free(*run);
			break;
		}
		report->run_elapsed_ns[report->run_count++] = (*run)->total->elapsed_ns;
		user_ns += report->ending.user_ns;
		system_ns += report->ending.system_ns;
	}
	report->ending.user_ns = user_ns / PMK_MAX(report->run_count, 1);
	report->ending.system_ns = system_ns / PMK_MAX(report->run_count, 1);
	return 0;
}

static int measure_and_write(struct stat_command *command)
{
	struct cli_stat_report *report = &command->report;
	struct pmk_arena *arena = &command->options.arena;
	struct pmk_result **runs = pmk_arena_alloc(arena, command->options.repeats, sizeof(void *));
	struct pmk_result *mean = NULL;
	int error;

	report->run_elapsed_ns = pmk_arena_alloc(arena, command->options.repeats, sizeof(uint64_t));
	if (!runs || !report->run_elapsed_ns)
		return pmk_out_of_memory();
	error = measure_runs(command, runs);
	if (!error && report->run_count > 1)
		error = pmk_result_mean(runs, report->run_count, &mean);
	if (!error && report->run_count)
		error = write_result(command, mean ? mean : runs[0], 0);
	pmk_result_free(mean);
	for (size_t i = 0; i < report->run_count; i++)
		pmk_result_free(runs[i]);
	return error;
}

static int open_output(struct stat_command *command)
{
	const char *path = command->options.output_path;
	int error = 0;

	if (!path) {
		/* One write for the whole report, so that it does not mix with others' output. */
		static char buffer[BUFSIZ];

		setvbuf(stderr, buffer, _IOFBF, sizeof(buffer));
		command->report.stream = stderr;
		command->output_name = "to standard error";
	} else if (strcmp(path, "-") == 0) {
		command->report.stream = stdout;
		command->output_name = "to standard output";
	} else {
		error = cli_open_file(&command->output, path);
		command->report.stream = command->output.stream;
		command->output_name = path;
	}
	/* Each page of metrics gets a new file; this one has only shown that we may make them. */
	if (command->options.is_prometheus && command->output.temporary) {
		pmk_output_discard(&command->output);
		command->report.stream = NULL;
		command->textfile.path = path;
	}
	return error;
}

static int run(struct stat_command *command)
{
	struct cli_measurement *measurement = &command->options.measurement;
	int error;

	cli_take_over_process();
	measurement->on_interval = write_result;
	measurement->context = command;
	measurement->renews = command->options.is_prometheus && measurement->interval_ns;
	command->report.measurement = measurement;
	command->report.separator = command->options.separator;
	error = cli_prepare_metrics(&command->metrics, command->options.metrics,
				    &measurement->events);
	if (!error)
		error = open_output(command);
	if (!error)
		error = measure_and_write(command);
	if (!error && command->output.stream)
		error = pmk_output_commit(&command->output);
	pmk_output_discard(&command->output);
	cli_textfile_free(&command->textfile);
	pmk_machine_metrics_close(&command->metrics);
	return error;
}

int cli_stat(int argc, char **argv)
{
	struct stat_command command = { 0 };
	int error = cli_stat_parse(argc, argv, &command.options);
	int status;

	if (!error)
		error = run(&command);
	pmk_arena_free(&command.options.arena);
	status = cli_finish(error);
	if (command.report.ending.wait_status)
		return cli_pass_on(command.report.ending.wait_status);
	return status || !command.options.is_strict ? status : cli_check_strict(command.worst);
}
