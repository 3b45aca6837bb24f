/* SPDX-License-Identifier: MIT */
/* pmukit compare: did it get faster? */
#include "analysis/event_file.h"
#include "analysis/saved.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/child.h"
#include "cli/cli.h"
#include "cli/compare_report.h"
#include "cli/compare_runs.h"
#include "cli/compare_subjects.h"
#include "cli/metric_options.h"

#include <string.h>

/* User activity is what any user may count, and what repeats best from run to run. */
#define DEFAULT_EVENTS "instructions:u,cycles:u,task-clock"

enum {
	MOST_RUNS = 10000
};

enum {
	FAIL_IF = 256,
	CONFIDENCE,
	CORE,
	EVENT_FILE,
	EXACT,
	IGNORE_FAILURE,
	SHOW_OUTPUT,
	MARKDOWN,
	JSON
};

static const struct option long_options[] = {
	{ "event", required_argument, NULL, 'e' },
	{ "metrics", required_argument, NULL, 'M' },
	{ "event-file", required_argument, NULL, EVENT_FILE },
	{ "core", required_argument, NULL, CORE },
	{ "repeat", required_argument, NULL, 'r' },
	{ "runs", required_argument, NULL, 'r' },
	{ "warmup", required_argument, NULL, 'w' },
	{ "exact", no_argument, NULL, EXACT },
	{ "ignore-failure", no_argument, NULL, IGNORE_FAILURE },
	{ "show-output", no_argument, NULL, SHOW_OUTPUT },
	{ "fail-if", required_argument, NULL, FAIL_IF },
	{ "confidence", required_argument, NULL, CONFIDENCE },
	{ "markdown", no_argument, NULL, MARKDOWN },
	{ "json", no_argument, NULL, JSON },
	{ "output", required_argument, NULL, 'o' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

static const char help[] =
	"Usage: pmukit compare [OPTION]... BASELINE OTHER...\n"
	"       pmukit compare [OPTION]... -- COMMAND [ARGUMENT]... -- COMMAND [ARGUMENT]...\n"
	"Compare commands, each in quotes, or results of `pmukit stat --json` or `perf stat -x`.\n"
	"\n"
	"What to compare:\n"
	"  -e, --event LIST          the default is " DEFAULT_EVENTS
	"\n" CLI_METRICS_HELP CLI_EVENT_FILE_HELP
	"      --core NAME[:rXpY]    for -M on saved counts that do not name their core\n"
	"Running commands:\n"
	"  -r, --repeat N            runs of each; 10 by default\n"
	"  -w, --warmup N            runs of each before those, left out; 1 by default\n"
	"      --exact               rerun the command, in place of multiplexing\n"
	"      --ignore-failure      go on if a command fails\n"
	"      --show-output         do not discard the commands' output\n"
	"Judging:\n"
	"      --fail-if CONDITION   exit with 3 on 'instructions>2%', 'ipc<-5%' or\n"
	"                            'cycles@REGION>1%', and if that was not counted\n"
	"      --confidence PERCENT  of the intervals; 95 by default\n"
	"Output:\n"
	"      --markdown, --json    in place of a table\n"
	"  -o, --output FILE         in place of standard output\n"
	"\n"
	"Examples:\n"
	"  pmukit compare './old input' './new input'\n"
	"  pmukit compare --fail-if 'instructions>0.5%' main.json branch.json\n";

struct compare_command {
	struct compare_report report;
	struct compare_runs runs;
	struct pmk_machine_metrics metrics;
	struct pmk_output output;
	const char *request, *core, *output_path;
	int (*print)(struct compare_report *report, FILE *stream);
	bool wants_help;
};

static int add_gate(struct compare_report *report, const char *text)
{
	struct pmk_arena *arena = &report->comparison.arena;

	report->gates =
		pmk_arena_grow(arena, report->gates, report->gate_count, sizeof(struct gate));
	return report->gates ? gate_parse(&report->gates[report->gate_count++], arena, text)
			     : pmk_out_of_memory();
}

static int set_confidence(struct comparison *comparison, const char *text)
{
	char *number = pmk_arena_printf(&comparison->arena, "%.*s", (int)strcspn(text, "%"), text);
	double percent;

	if (!pmk_parse_double(number, &percent) || percent < 50 || percent > 99.99)
		return pmk_fail(EINVAL,
				"--confidence takes a percentage from 50 to 99.99, not '%s'", text);
	comparison->confidence = percent / 100;
	return 0;
}

static int take_option(struct compare_command *command, int option)
{
	struct cli_measurement *measurement = &command->runs.measurement;
	struct pmk_arena *arena = &command->report.comparison.arena;

	switch (option) {
	case 'e':
		measurement->events = pmk_join_events(arena, measurement->events, optarg);
		return 0;
	case 'M':
		return cli_add_metrics(arena, &command->request, optarg);
	case EVENT_FILE:
		return load_event_file(optarg);
	case 'r':
		return cli_parse_number("-r", optarg, 1, MOST_RUNS, &command->runs.rounds);
	case 'w':
		return cli_parse_number("-w", optarg, 0, MOST_RUNS, &command->runs.warm_ups);
	case FAIL_IF:
		return add_gate(&command->report, optarg);
	case CONFIDENCE:
		return set_confidence(&command->report.comparison, optarg);
	case MARKDOWN:
	case JSON:
		command->print = option == JSON ? print_comparison_json : print_comparison_markdown;
		return 0;
	default:
		command->core = option == CORE ? optarg : command->core;
		command->output_path = option == 'o' ? optarg : command->output_path;
		measurement->in_passes |= option == EXACT;
		measurement->is_quiet &= option != SHOW_OUTPUT;
		command->runs.ignores_failure |= option == IGNORE_FAILURE;
		command->wants_help |= option == 'h';
		return option < 0 ? option : 0;
	}
}

/* Options may follow the subjects, up to a "--". Returns the number of words that are left. */
static int parse_options(struct compare_command *command, int argc, char **argv, char **words)
{
	int count = 0, error = 0;

	while (!error && optind < argc && strcmp(argv[optind], "--") != 0) {
		int option = cli_next_option(argc, argv, "+:e:M:r:w:o:h", long_options);

		if (option == -1)
			words[count++] = argv[optind++];
		else
			error = take_option(command, option);
	}
	for (int i = optind + !count; i < argc; i++)
		words[count++] = argv[i];
	return error ? error : count;
}

/* A command that is held against a saved result counts what that did. */
static const char *default_events(struct compare_command *command)
{
	const struct compare_runs *runs = &command->runs;
	const char *events = NULL;

	for (size_t i = 0; i < runs->count && !events; i++) {
		const struct pmk_scope *total =
			runs->commands[i] ? NULL : runs->subjects[i].results[0]->total;

		for (size_t j = 0; total && j < total->event_count; j++)
			events = pmk_join_events(&command->report.comparison.arena, events,
						 total->events[j]->name);
	}
	return events ? events : DEFAULT_EVENTS;
}

static int measure_commands(struct compare_command *command)
{
	struct compare_runs *runs = &command->runs;
	bool has_command = false;
	int error;

	for (size_t i = 0; i < runs->count; i++)
		has_command |= runs->commands[i] != NULL;
	if (!has_command)
		return runs->measurement.events
			       ? pmk_fail(EINVAL,
					  "-e is for commands: saved results have their events")
			       : 0;
	if (!runs->measurement.events && !command->request)
		runs->measurement.events = default_events(command);
	cli_take_over_process();
	error = cli_prepare_metrics(&command->metrics, command->request, &runs->measurement.events);
	if (!error)
		error = run_interleaved(runs);
	for (size_t i = 0; i < runs->count && !error; i++)
		if (!runs->subjects[i].result_count)
			error = pmk_fail(EINTR, "interrupted before '%s' had a run",
					 runs->subjects[i].label);
	return error;
}

static int add_metrics(struct compare_command *command, size_t index)
{
	const struct subject *subject = &command->runs.subjects[index];
	struct pmk_metric_core *types;
	int count, error = 0;

	if (!command->runs.commands[index]) {
		count = saved_core_types(subject->results[0], command->core, NULL, &types);
		return count < 0 ? count
				 : compute_saved_metrics(subject->results[0], command->request,
							 types, count);
	}
	for (size_t i = 0; i < subject->result_count && !error; i++)
		error = pmk_selection_evaluate(&command->metrics.selection, subject->results[i]);
	return error;
}

/* As `stat --json` does, so that a command can be held against such a file. */
static int add_default_metrics(const struct subject *subject)
{
	int error = 0;

	for (size_t i = 0; i < subject->result_count && !error; i++) {
		struct pmk_result *result = subject->results[i];
		bool has_metrics = result->total && result->total->metric_count;

		for (size_t j = 0; j < result->region_count; j++)
			has_metrics |= result->regions[j]->metric_count != 0;
		error = has_metrics ? 0 : add_default_ipc(result);
	}
	return error;
}

static int judge_and_print(struct compare_command *command)
{
	struct compare_report *report = &command->report;
	int error = 0;

	for (size_t i = 0; i < command->runs.count && !error; i++)
		error = command->request ? add_metrics(command, i)
					 : add_default_metrics(&command->runs.subjects[i]);
	report->comparison.subjects = command->runs.subjects;
	report->comparison.subject_count = command->runs.count;
	if (!error)
		error = compare_subjects(&report->comparison);
	for (size_t i = 0; i < report->gate_count && !error; i++)
		gate_check(&report->gates[i], &report->comparison);
	if (!error)
		error = command->print(report,
				       command->output.stream ? command->output.stream : stdout);
	if (error)
		return error;
	return command->output.stream ? pmk_output_commit(&command->output)
				      : pmk_flush(stdout, "to standard output");
}

static int run(struct compare_command *command, int argc, char **argv)
{
	struct pmk_arena *arena = &command->report.comparison.arena;
	char **words = pmk_arena_alloc(arena, argc + 1, sizeof(*words));
	int count = words ? parse_options(command, argc, argv, words) : pmk_out_of_memory();
	int error;

	if (count < 0 || command->wants_help)
		return count < 0 ? count : fputs(help, stdout);
	error = find_subjects(&command->runs, arena, words, count);
	if (!error && command->output_path && strcmp(command->output_path, "-") != 0)
		error = pmk_output_open(&command->output, command->output_path);
	if (!error)
		error = measure_commands(command);
	if (!error)
		error = judge_and_print(command);
	if (!error && cli_was_interrupted())
		error = pmk_fail(EINTR,
				 "interrupted: the comparison has fewer runs than were asked for");
	return error;
}

int cli_compare(int argc, char **argv)
{
	struct compare_command command = {
		.report.comparison.confidence = 0.95,
		.runs = { .measurement = { .options = { sizeof(struct pmk_options),
							.flags = PMK_FOLLOW_CHILDREN },
					   .is_quiet = true },
			  .rounds = 10,
			  .warm_ups = 1 },
		.print = print_comparison_table,
	};
	int status = cli_finish(run(&command, argc, argv));
	bool is_on_screen = command.print == print_comparison_table && !command.output_path;

	for (size_t i = 0; status != CLI_EXIT_TROUBLE && i < command.report.gate_count; i++) {
		const struct gate *gate = &command.report.gates[i];

		if (gate_failed(gate) && !is_on_screen)
			cli_finish(
				pmk_fail(EINVAL, "failed: %s: %s", gate->text, gate->explanation));
		status = gate_failed(gate) ? CLI_EXIT_UNMET : status;
	}
	pmk_output_discard(&command.output);
	free_subjects(&command.runs);
	pmk_machine_metrics_close(&command.metrics);
	pmk_arena_free(&command.report.comparison.arena);
	return status;
}
