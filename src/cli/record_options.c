/* SPDX-License-Identifier: MIT */
/* The command line of `pmukit record`. */
#include "cli/record_options.h"

#include "analysis/event_file.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/metric_options.h"
#include "cli/target.h"

#include <string.h>
#include <unistd.h>

enum {
	LARGEST_BUFFER = 1 << 30
};

enum {
	CALL_GRAPH = 256,
	EVENT_FILE,
	ALL_USER,
	ALL_KERNEL,
	STRICT
};

static const struct option long_options[] = {
	{ "event", required_argument, NULL, 'e' },
	{ "event-file", required_argument, NULL, EVENT_FILE },
	{ "count", required_argument, NULL, 'c' },
	{ "freq", required_argument, NULL, 'F' },
	{ "call-graph", required_argument, NULL, CALL_GRAPH },
	{ "all-user", no_argument, NULL, ALL_USER },
	{ "all-kernel", no_argument, NULL, ALL_KERNEL },
	{ "mmap-pages", required_argument, NULL, 'm' },
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "cpu", required_argument, NULL, 'C' },
	{ "pid", required_argument, NULL, 'p' },
	{ "tid", required_argument, NULL, 't' },
	{ "output", required_argument, NULL, 'o' },
	{ "no-inherit", no_argument, NULL, 'i' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "strict", no_argument, NULL, STRICT },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

void cli_record_print_help(void)
{
	fputs("Usage: pmukit record [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	      "       pmukit record [OPTION]... -a | -C CPUS | -p PIDS | -t TIDS [-- COMMAND]\n"
	      "Sample into a perf.data file, and hold the samples against the counter.\n"
	      "\n"
	      "What to sample:\n"
	      "  -e, --event LIST          default: cycles or, if they fail, the CPU clock\n"
	      "      --all-user            user mode alone; --all-kernel: the kernel alone\n"
	      "  -a, --all-cpus            everything on every CPU\n"
	      "  -C, --cpu CPUS            everything on these CPUs, such as 0-3,6\n"
	      "  -p, --pid PIDS            processes that are running; -t, --tid: threads\n"
	      "  -i, --no-inherit          not the threads and processes that start later\n" CLI_EVENT_FILE_HELP
	      "How:\n"
	      "  -F, --freq HZ             about so many samples a second (4000), or max\n"
	      "  -c, --count PERIOD        or one every PERIOD events\n"
	      "  -g                        with stacks, by frame pointer\n"
	      "      --call-graph MODE     fp, or dwarf[,BYTES] for code without them\n"
	      "  -m, --mmap-pages SIZE     each CPU's buffer: pages, or bytes as in 512K, 8M\n"
	      "Output:\n"
	      "  -o, --output FILE         default: perf.data; an earlier one becomes FILE.old\n"
	      "  -q, --quiet               print nothing about a profile that is exact\n"
	      "      --strict              exit with 3 unless it is exact, as an empty one does\n"
	      "\n"
	      "Examples:\n"
	      "  pmukit record -g -- ./server --selftest && pmukit report\n"
	      "  pmukit record -e inst_retired:u -c 100000 --call-graph dwarf -- ./benchmark\n"
	      "  pmukit record -p 1234 -F 999 -- sleep 10\n",
	      stdout);
}

static int take_call_graph(struct cli_record_options *options, const char *argument)
{
	char *size = pmk_arena_copy(&options->arena, argument);
	const char *mode = strsep(&size, ",");
	uint64_t bytes = 0;
	int error = 0;

	if (strcasecmp(mode, "dwarf") != 0 && (size || strcasecmp(mode, "fp") != 0))
		return pmk_fail(EINVAL, "--call-graph takes fp, dwarf or dwarf,BYTES, not '%s'",
				argument);
	if (size)
		error = cli_parse_number("--call-graph dwarf,", size, 8, PMK_MAX_STACK_BYTES,
					 &bytes);
	options->sampling.stacks =
		strcasecmp(mode, "fp") == 0 ? PMK_STACKS_FRAME_POINTER : PMK_STACKS_COPY;
	options->sampling.stack_bytes = bytes;
	return error;
}

static int take_buffer_size(struct cli_record_options *options, const char *argument)
{
	static const char suffixes[] = "bkmg";
	char *text = pmk_arena_copy(&options->arena, argument);
	char *end = text + strspn(text, "0123456789");
	uint64_t unit = sysconf(_SC_PAGESIZE), count;
	const char *suffix;

	pmk_lower_case(text);
	suffix = *end && !end[1] ? strchr(suffixes, *end) : NULL;
	if (suffix) {
		unit = UINT64_C(1) << 10 * (suffix - suffixes);
		*end = '\0';
	}
	if (!pmk_parse_u64(text, 10, &count) || !count || count > LARGEST_BUFFER / unit)
		return pmk_fail(
			EINVAL,
			"-m takes a number of pages, or a size such as 512K, up to 1G; not '%s'",
			argument);
	options->sampling.buffer_bytes = count * unit;
	return 0;
}

static int take_option(struct cli_record_options *options, struct cli_target *target, int option)
{
	struct pmk_sampling *sampling = &options->sampling;

	switch (option) {
	case 'e':
		options->events = cli_joined(&options->arena, options->events, optarg);
		return 0;
	case EVENT_FILE:
		return load_event_file(optarg);
	case 'c':
		return cli_parse_number("-c", optarg, 1, INT64_MAX, &sampling->period);
	case 'F':
		sampling->frequency = INT32_MAX;
		return strcasecmp(optarg, "max") == 0
			       ? 0
			       : cli_parse_number("-F", optarg, 1, INT32_MAX, &sampling->frequency);
	case 'g':
		return sampling->stacks ? 0 : take_call_graph(options, "fp");
	case CALL_GRAPH:
		return take_call_graph(options, optarg);
	case 'm':
		return take_buffer_size(options, optarg);
	case 'a':
	case 'C':
	case 'p':
	case 't':
		return cli_take_target(target, option, optarg);
	case 'o':
		options->output_path = optarg;
		return *optarg ? 0 : pmk_fail(EINVAL, "-o needs the name of a file");
	case 'i':
		options->target.flags = PMK_EXISTING_THREADS;
		return 0;
	default:
		options->target.levels |= option == ALL_USER ? PMK_USER : 0;
		options->target.levels |= option == ALL_KERNEL ? PMK_KERNEL : 0;
		options->is_quiet |= option == 'q';
		options->is_strict |= option == STRICT;
		options->wants_help |= option == 'h';
		return option < 0 ? option : 0;
	}
}

int cli_record_parse(int argc, char **argv, struct cli_record_options *options)
{
	struct cli_target target = { .arena = &options->arena, .options = &options->target };
	int option, error = 0;

	*options = (struct cli_record_options){
		.target = { .size = sizeof(struct pmk_options), .flags = PMK_FOLLOW_CHILDREN },
		.sampling.size = sizeof(struct pmk_sampling),
		.output_path = "perf.data",
	};
	while (!error && (option = cli_next_option(argc, argv, "+:e:c:F:gm:aC:p:t:io:qh",
						   long_options)) != -1)
		error = take_option(options, &target, option);
	if (error || options->wants_help)
		return error;
	options->command = optind < argc ? &argv[optind] : NULL;
	options->samples_command = !target.letter;
	if (options->samples_command && !options->command)
		return pmk_fail(
			EINVAL,
			"nothing to sample: give a command, or -a, -C, -p or -t (see --help)");
	if (options->sampling.period && options->sampling.frequency)
		return pmk_fail(EINVAL, "-c and -F cannot go together");
	error = cli_check_event_files_here();
	return error ? error : pmk_arena_check(&options->arena);
}
