/* SPDX-License-Identifier: MIT */
/* The command line of `pmukit stat`. */
#include "cli/stat_options.h"

#include "analysis/event_file.h"
#include "base/error.h"
#include "base/util.h"
#include "cli/cli.h"
#include "cli/metric_options.h"
#include "cli/target.h"

#include <string.h>

#define DEFAULT_EVENTS "task-clock,context-switches,cpu-migrations,page-faults,cycles,instructions"
#define OPTIONAL_EVENTS "branches,branch-misses"

enum {
	DEFAULT_EVENT_COUNT = 6,
	MOST_REPEATS = 10000,
	LONGEST_INTERVAL_MS = 86400000
};

enum {
	JSON = 256,
	EVENT_FILE,
	PER_THREAD,
	EXACT,
	PROMETHEUS,
	STRICT
};

static const struct option long_options[] = {
	{ "event", required_argument, NULL, 'e' },
	{ "metrics", required_argument, NULL, 'M' },
	{ "event-file", required_argument, NULL, EVENT_FILE },
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "no-aggr", no_argument, NULL, 'A' },
	{ "cpu", required_argument, NULL, 'C' },
	{ "cgroup", required_argument, NULL, 'G' },
	{ "pid", required_argument, NULL, 'p' },
	{ "tid", required_argument, NULL, 't' },
	{ "no-inherit", no_argument, NULL, 'i' },
	{ "per-thread", no_argument, NULL, PER_THREAD },
	{ "repeat", required_argument, NULL, 'r' },
	{ "interval-print", required_argument, NULL, 'I' },
	{ "exact", no_argument, NULL, EXACT },
	{ "strict", no_argument, NULL, STRICT },
	{ "field-separator", required_argument, NULL, 'x' },
	{ "json", no_argument, NULL, JSON },
	{ "prometheus", no_argument, NULL, PROMETHEUS },
	{ "output", required_argument, NULL, 'o' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

void cli_stat_print_help(void)
{
	fputs("Usage: pmukit stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	      "       pmukit stat [OPTION]... -a | -C CPUS | -G CGROUPS | -p PIDS | -t TIDS [-- COMMAND]\n"
	      "Count events. Each value is exact, or says why it is not.\n"
	      "\n"
	      "What to count:\n"
	      "  -e, --event LIST          such as cycles:u,r11,{a,b},pmu/event=0x8/\n" CLI_METRICS_HELP
		      CLI_EVENT_FILE_HELP "  -a, --all-cpus            all that runs on every CPU\n"
	      "  -C, --cpu CPUS            all that runs on these CPUs, such as 0-3,6\n"
	      "  -G, --cgroup CGROUPS      all that runs in each of these, by name or path\n"
	      "  -p, --pid PIDS            running processes, with all their threads\n"
	      "  -t, --tid TIDS            running threads\n"
	      "  -i, --no-inherit          leave out threads and processes that start later\n"
	      "How:\n"
	      "  -r, --repeat N            run N times; give the mean and its standard error\n"
	      "      --exact               rerun the command, in place of multiplexing\n"
	      "      --strict              exit with 3 unless every value is exact\n"
	      "Output, to standard error:\n"
	      "  -A, --no-aggr             each CPU apart, with -a, -C or -G\n"
	      "      --per-thread          each thread apart, with -p or -t\n"
	      "  -I, --interval-print MS   also every MS milliseconds\n"
	      "  -x, --field-separator S   as CSV\n"
	      "      --json                as JSON\n"
	      "      --prometheus          as Prometheus metrics, with -a, -C or -G\n"
	      "  -o, --output FILE         to a file; - is standard output\n"
	      "\n"
	      "Examples:\n"
	      "  pmukit stat -- gzip -k big.log\n"
	      "  pmukit stat -e instructions:u,cycles:u -r 10 -- ./benchmark\n"
	      "  pmukit stat -M topdown -- ./benchmark\n"
	      "  pmukit stat -p 1234 --per-thread -- sleep 5\n"
	      "  pmukit stat -a -I 1000 --json -o counts.jsonl\n"
	      "  pmukit stat -G system.slice,user.slice -- sleep 5\n"
	      "  pmukit stat -a -I 15000 --prometheus -o pmukit.prom\n",
	      stdout);
}

struct parser {
	struct cli_stat_options *options;
	struct cli_target target;
	bool no_inherit, per_cpu, per_thread, json;
};

static int take_option(struct parser *parser, int option)
{
	struct cli_stat_options *options = parser->options;
	struct cli_measurement *measurement = &options->measurement;
	int error;

	switch (option) {
	case 'e':
		measurement->events = cli_joined(&options->arena, measurement->events, optarg);
		return 0;
	case 'M':
		return cli_add_metrics(&options->arena, &options->metrics, optarg);
	case EVENT_FILE:
		return load_event_file(optarg);
	case 'a':
	case 'C':
	case 'G':
	case 'p':
	case 't':
		return cli_take_target(&parser->target, option, optarg);
	case 'r':
		return cli_parse_number("-r", optarg, 1, MOST_REPEATS, &options->repeats);
	case 'I':
		error = cli_parse_number("-I", optarg, 1, LONGEST_INTERVAL_MS,
					 &measurement->interval_ns);
		measurement->interval_ns *= PMK_NS_PER_MS;
		return error;
	case 'x':
		options->separator = strcmp(optarg, "\\t") == 0 ? "\t" : optarg;
		return *optarg && !strpbrk(optarg, "\"\r\n")
			       ? 0
			       : pmk_fail(
					 EINVAL,
					 "-x needs a separator, with no quote or line break in it");
	case 'o':
		options->output_path = optarg;
		return 0;
	default:
		parser->no_inherit |= option == 'i';
		parser->per_cpu |= option == 'A';
		parser->per_thread |= option == PER_THREAD;
		parser->json |= option == JSON;
		measurement->in_passes |= option == EXACT;
		options->is_prometheus |= option == PROMETHEUS;
		options->is_strict |= option == STRICT;
		options->wants_help |= option == 'h';
		return option < 0 ? option : 0;
	}
}

static int check(const struct parser *parser)
{
	const struct cli_stat_options *options = parser->options;
	const struct cli_measurement *measurement = &options->measurement;
	bool reruns = options->repeats > 1 || measurement->in_passes;

	if (!measurement->command && !parser->target.letter)
		return pmk_fail(
			EINVAL,
			"nothing to count: give a command, or -a, -C, -G, -p or -t (see --help)");
	if (parser->per_cpu && measurement->options.target != PMK_TARGET_CPUS)
		return pmk_fail(EINVAL, "-A shows each CPU, so it needs -a, -C or -G");
	if (parser->per_thread && !measurement->options.pid_count)
		return pmk_fail(EINVAL,
				"--per-thread shows the threads of -p or -t; for those of a "
				"command, mark its code with regions");
	if (reruns && !measurement->command)
		return pmk_fail(EINVAL, "-r and --exact run a command again, so they need one");
	if (reruns && measurement->interval_ns)
		return pmk_fail(EINVAL, "-I cannot go with -r or --exact");
	if (parser->json && options->separator)
		return pmk_fail(EINVAL, "-x and --json cannot go together");
	if (options->is_prometheus && (parser->json || options->separator || reruns))
		return pmk_fail(EINVAL, "--prometheus cannot go with --json, -x, -r or --exact");
	if (options->is_prometheus && measurement->options.target != PMK_TARGET_CPUS)
		return pmk_fail(EINVAL, "--prometheus needs -a, -C or -G");
	return pmk_arena_check(&options->arena);
}

static void settle(const struct parser *parser)
{
	struct cli_stat_options *options = parser->options;
	struct pmk_options *target = &options->measurement.options;

	if (!options->measurement.events && !options->metrics) {
		options->measurement.events = DEFAULT_EVENTS "," OPTIONAL_EVENTS;
		options->optional_from = DEFAULT_EVENT_COUNT;
	}
	if (target->target != PMK_TARGET_CPUS)
		target->flags |= parser->no_inherit ? PMK_EXISTING_THREADS : PMK_FOLLOW_CHILDREN;
	if (parser->per_cpu || parser->per_thread)
		target->flags |= PMK_SPLIT_TARGET;
	options->write = parser->json	      ? cli_stat_write_json
			 : options->separator ? cli_stat_write_csv
					      : cli_stat_write_table;
}

int cli_stat_parse(int argc, char **argv, struct cli_stat_options *options)
{
	struct parser parser = { .options = options,
				 .target = { .arena = &options->arena,
					     .options = &options->measurement.options } };
	int option, error = 0;

	*options =
		(struct cli_stat_options){ .measurement.options.size = sizeof(struct pmk_options),
					   .optional_from = SIZE_MAX,
					   .repeats = 1 };
	while (!error && (option = cli_next_option(argc, argv, "+:e:M:aAC:G:p:t:ir:I:x:o:h",
						   long_options)) != -1)
		error = take_option(&parser, option);
	if (error || options->wants_help)
		return error;
	options->measurement.command = optind < argc ? &argv[optind] : NULL;
	settle(&parser);
	return check(&parser);
}
