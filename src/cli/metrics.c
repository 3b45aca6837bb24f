/* SPDX-License-Identifier: MIT */
/* pmukit metrics: metrics from counts that were saved, perhaps by perf on another machine. */
#include "result/metrics.h"
#include "analysis/core_name.h"
#include "analysis/event_file.h"
#include "analysis/saved.h"
#include "base/error.h"
#include "cli/cli.h"
#include "cli/metric_options.h"
#include "metric/inputs.h"
#include "result/build.h"
#include "result/json.h"
#include "result/text.h"

enum {
	CORE = 256,
	FROM,
	PMU,
	EVENT_FILE,
	PRINT_EVENTS,
	STRICT,
	JSON
};

/* The fewest of any core that Arm gives formulas for. */
enum {
	USUAL_COUNTERS = 6
};

static const struct option long_options[] = {
	{ "core", required_argument, NULL, CORE },
	{ "from", required_argument, NULL, FROM },
	{ "pmu", required_argument, NULL, PMU },
	{ "metrics", required_argument, NULL, 'M' },
	{ "event-file", required_argument, NULL, EVENT_FILE },
	{ "print-events", no_argument, NULL, PRINT_EVENTS },
	{ "strict", no_argument, NULL, STRICT },
	{ "json", no_argument, NULL, JSON },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

static const char help[] =
	"Usage: pmukit metrics [--core NAME[:rXpY]] --from FILE [OPTION]...\n"
	"Compute metrics from the output of `pmukit stat --json` or of `perf stat -x`.\n"
	"\n"
	"      --from FILE           the counts; - is standard input\n"
	"      --core NAME[:rXpY]    whose counts they are, if the file does not say\n"
	"      --pmu NAME            use this PMU's counts, of several in the file\n" CLI_METRICS_HELP
	"                            (the default is all that the counts allow)\n" CLI_EVENT_FILE_HELP
	"      --print-events        in place of --from: print what `perf stat -e` must count\n"
	"      --strict              exit with 3 unless every metric of -M is exact\n"
	"      --json                as JSON\n"
	"\n"
	"Example:\n"
	"  events=$(pmukit metrics --core neoverse-v2 -M topdown --print-events)\n"
	"  perf stat -x, -o counts.csv -e \"$events\" ./program\n"
	"  pmukit metrics --core neoverse-v2 -M topdown --from counts.csv\n";

struct metrics_command {
	struct pmk_arena arena;
	const char *core, *from, *pmu, *request;
	bool prints_events, is_strict, as_json, wants_help;
	enum pmk_status worst;
};

static int print_events(struct metrics_command *command)
{
	struct pmk_metric_core core = { .counters = USUAL_COUNTERS,
					.has_event = pmk_catalog_has_event };
	struct pmk_selection selection;
	const char *events;
	int error;

	if (!command->core || !command->request)
		return pmk_fail(EINVAL, "--print-events needs --core and -M");
	error = parse_core_name(command->core, &command->arena, &core);
	if (error)
		return error;
	error = pmk_selection_open(&selection, command->request, &core, 1);
	for (size_t i = 0; i < selection.name_count && !error; i++) {
		const struct pmk_book_entry *entry =
			pmk_book_find(selection.books, selection.names[i]);

		if (!entry || entry->obstacle.status)
			fprintf(stderr, "pmukit: left out %s: %s\n", selection.names[i],
				entry ? entry->obstacle.reason : "the core has no such formula");
	}
	if (!error)
		error = pmk_selection_events(&selection, PMK_FOR_PERF, &events);
	if (!error && !*events)
		error = pmk_fail(ENOENT, "there is nothing to count");
	if (!error)
		puts(events);
	pmk_selection_close(&selection);
	return error;
}

static bool lacks_counts(const struct pmk_metric *metric)
{
	return pmk_metric_has_reason(metric, "missing-input");
}

/* Nobody asked for the metrics whose events are not in the file. Returns their number. */
static size_t drop_uncounted(struct pmk_scope *scope)
{
	size_t all = scope->metric_count, trees = scope->topdown_count;

	scope->metric_count = scope->topdown_count = 0;
	for (size_t i = 0; i < all; i++)
		if (!lacks_counts(scope->metrics[i]))
			scope->metrics[scope->metric_count++] = scope->metrics[i];
	for (size_t i = 0; i < trees; i++) {
		struct pmk_topdown *tree = scope->topdowns[i];
		size_t nodes = tree->node_count;
		bool has_value = false;

		tree->node_count = 0;
		for (size_t j = 0; j < nodes; j++) {
			has_value |= pmk_status_has_value(tree->nodes[j]->metric->status);
			if (!tree->nodes[j]->depth || !lacks_counts(tree->nodes[j]->metric))
				tree->nodes[tree->node_count++] = tree->nodes[j];
		}
		if (has_value)
			scope->topdowns[scope->topdown_count++] = tree;
	}
	return all - scope->metric_count;
}

static int write_table(const struct metrics_command *command, struct pmk_result *result,
		       const struct pmk_metric_core *types, int type_count)
{
	bool colour = pmk_wants_colour(stdout);
	size_t dropped = 0;
	int error = 0;

	for (size_t i = 0; !command->request && i < result->region_count; i++)
		dropped = drop_uncounted(result->regions[i]);
	if (!command->request && result->total)
		dropped = drop_uncounted(result->total);
	for (int i = 0; i < type_count; i++) {
		fputs(i ? " and the " : "\nMetrics of the ", stdout);
		pmk_print_styled(stdout, PMK_BOLD, colour, types[i].name);
	}
	puts(":");
	if (result->total)
		error = pmk_print_metrics(result->total, NULL, stdout, colour);
	if (!error)
		error = pmk_print_region_metrics(result, stdout, colour);
	if (!error)
		error = pmk_print_reasons(result, stdout, colour);
	if (dropped)
		printf("\n  %zu more need events that are not in the file: -M NAME says which.\n",
		       dropped);
	putchar('\n');
	return error;
}

static void write_json(const struct pmk_result *result, const struct pmk_metric_core *types,
		       int type_count)
{
	struct pmk_json json = { .stream = stdout };

	pmk_json_begin_document(&json, "metrics");
	pmk_json_begin_array(&json, "core_types");
	for (int i = 0; i < type_count; i++)
		pmk_json_string(&json, NULL, types[i].name);
	pmk_json_end_array(&json);
	pmk_json_result(&json, result);
	pmk_json_end_document(&json);
}

static enum pmk_status worst_metric(const struct pmk_result *result)
{
	enum pmk_status worst = PMK_EXACT;

	for (size_t i = 0; i <= result->region_count; i++) {
		const struct pmk_scope *scope = i ? result->regions[i - 1] : result->total;

		for (size_t j = 0; scope && j < scope->metric_count; j++)
			if (pmk_metric_worst(scope->metrics[j]) > worst)
				worst = pmk_metric_worst(scope->metrics[j]);
	}
	return worst;
}

static int compute(struct metrics_command *command, struct pmk_result *result)
{
	struct pmk_metric_core *types;
	int count = saved_core_types(result, command->core, command->pmu, &types);
	int error;

	if (count < 0)
		return count;
	if (!types[0].midr && !command->request)
		return pmk_fail(EINVAL, "%s does not say which core it is from: give --core",
				command->from);
	if (!types[0].midr)
		pmk_result_warn(
			result,
			"the core is unknown, so only the portable formulas apply: give --core");
	error = compute_saved_metrics(result, command->request ? command->request : "all", types,
				      count);
	if (error)
		return error;
	command->worst = worst_metric(result);
	if (!command->as_json)
		return write_table(command, result, types, count);
	write_json(result, types, count);
	return 0;
}

static int take_option(struct metrics_command *command, int option)
{
	command->core = option == CORE ? optarg : command->core;
	command->from = option == FROM ? optarg : command->from;
	command->pmu = option == PMU ? optarg : command->pmu;
	command->prints_events |= option == PRINT_EVENTS;
	command->is_strict |= option == STRICT;
	command->as_json |= option == JSON;
	command->wants_help |= option == 'h';
	if (option == 'M')
		return cli_add_metrics(&command->arena, &command->request, optarg);
	if (option == EVENT_FILE)
		return load_event_file(optarg);
	return option < 0 ? option : 0;
}

static int run(struct metrics_command *command, int argc, char **argv)
{
	struct pmk_result *result;
	int option, exit_status, error = 0;

	while (!error && (option = cli_next_option(argc, argv, "+:M:h", long_options)) != -1)
		error = take_option(command, option);
	if (error || command->wants_help)
		return error ? error : fputs(help, stdout);
	if (optind < argc)
		return pmk_fail(EINVAL,
				"metrics takes no '%s': a file goes with --from, a metric with -M",
				argv[optind]);
	if (command->prints_events)
		return print_events(command);
	if (!command->from)
		return pmk_fail(EINVAL, "give the counts with --from FILE; `pmukit stat -M` counts "
					"metrics, and `pmukit list --metrics` lists them");
	error = read_saved(command->from, &result, &exit_status);
	if (!error && exit_status)
		pmk_result_warn(result, "the command that was counted failed");
	if (!error)
		error = compute(command, result);
	pmk_result_free(result);
	return error;
}

int cli_metrics(int argc, char **argv)
{
	struct metrics_command command = { 0 };
	int status = cli_finish(run(&command, argc, argv));

	pmk_arena_free(&command.arena);
	if (status || !command.is_strict || command.worst == PMK_EXACT)
		return status;
	fprintf(stderr, "pmukit: --strict: a metric is %s\n", pmk_status_name(command.worst));
	return CLI_EXIT_UNMET;
}
