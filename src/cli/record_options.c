/* SPDX-License-Identifier: MIT */
/* The command line of `pmukit record`. */
#include "cli/record_options.h"

#include "analysis/event_file.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/metric_options.h"
#include "cli/parser.h"
#include "cli/target.h"

#include <string.h>
#include <unistd.h>

enum {
	CALL_GRAPH = CLI_OWN_IDS
};

static const struct cli_choice call_graphs[] = {
	{ PMK_STACKS_FRAME_POINTER, { "fp" }, "by frame pointer, and link register for a leaf" },
	{ PMK_STACKS_COPY,
	  { "dwarf" },
	  "for code without frame pointers; it copies 8192 bytes of stack, or dwarf,BYTES" },
	{ 0 },
};

static const struct cli_option option_table[] = {
	CLI_HEADING("What to sample"),
	CLI_OPTION_EVENTS("default: cycles or, if they fail, the CPU clock"),
	CLI_OPTION_EVENT_FILE,
	CLI_OPTIONS_LEVELS,
	CLI_OPTIONS_TARGET,
	CLI_HEADING("How"),
	CLI_VALUE('F', "freq", "HZ", "so many samples a second, or max; default: 4000"),
	CLI_VALUE('c', "count", "PERIOD", "or one every PERIOD events"),
	CLI_FLAG('g', NULL, "with stacks, as by --call-graph fp"),
	{ CALL_GRAPH, "call-graph", "MODE", "with stacks", .choices = call_graphs },
	CLI_VALUE('m', "mmap-pages", "SIZE", "each CPU's buffer: pages, or bytes as in 512K, 8M"),
	CLI_HEADING("Output"),
	CLI_VALUE('o', "output", "FILE", "default: perf.data; an earlier one becomes FILE.old"),
	CLI_FLAG('q', "quiet", "print nothing about a profile that is exact"),
	CLI_OPTION_STRICT,
	{ 0 },
};

const struct cli_usage cli_record_usage = {
	.name = "record",
	.summary = "sample a command, a process or CPUs into a profile",
	.synopsis = CLI_TARGET_SYNOPSIS,
	.description = "Sample into a perf.data file, and hold the samples against the counter. "
		       "With -p, -t, -a, -C or -G, a command only sets how long to sample.",
	.options = option_table,
	.examples = "# Profile a program, with stacks\n"
		    "pmukit record -g -- ./benchmark && pmukit report\n"
		    "# Every 100,000th instruction in user mode\n"
		    "pmukit record -e instructions:u -c 100000 -- ./benchmark\n"
		    "# Stacks of code that has no frame pointers\n"
		    "pmukit record --call-graph dwarf -- ./benchmark\n"
		    "# A running server, for ten seconds\n"
		    "pmukit record -p \"$(pidof server)\" -F 999 -- sleep 10\n",
	.operands = CLI_COMMAND_LAST,
};

struct request {
	struct cli_record_options *options;
	struct cli_target target;
	const struct cli_option *rate;
};

static int take_call_graph(struct cli_record_options *options, const struct cli_parser *parser)
{
	char *size = pmk_arena_copy(&options->arena, parser->value);
	int stacks = cli_take_choice(parser, strsep(&size, ","));
	uint64_t bytes = 0;
	int error = 0;

	if (stacks < 0)
		return stacks;
	if (size && stacks != PMK_STACKS_COPY)
		return pmk_fail(EINVAL, "--call-graph takes fp, dwarf or dwarf,BYTES, not '%s'",
				parser->value);
	if (size)
		error = cli_parse_number("--call-graph dwarf,", size, 8, PMK_MAX_STACK_BYTES,
					 &bytes);
	options->sampling.stacks = stacks;
	options->sampling.stack_bytes = bytes;
	return error;
}

static int take_rate(struct request *request, const struct cli_parser *parser, int id)
{
	struct pmk_sampling *sampling = &request->options->sampling;
	int error = cli_take_exclusive(parser, &request->rate);

	if (error)
		return error;
	if (id == 'c')
		return cli_take_number(parser, 1, INT64_MAX, &sampling->period);
	sampling->frequency = INT32_MAX;
	return strcasecmp(parser->value, "max") == 0
		       ? 0
		       : cli_take_number(parser, 1, INT32_MAX, &sampling->frequency);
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
	if (!pmk_parse_u64(text, 10, &count) || !count || count > PMK_MAX_BUFFER_BYTES / unit)
		return pmk_fail(
			EINVAL,
			"-m takes a number of pages, or a size such as 512K, up to 1G; not '%s'",
			argument);
	options->sampling.buffer_bytes = count * unit;
	return 0;
}

static int take_option(void *context, struct cli_parser *parser, int id)
{
	struct request *request = context;
	struct cli_record_options *options = request->options;

	switch (id) {
	case 'e':
		options->events = cli_joined(&options->arena, options->events, parser->value);
		return 0;
	case CLI_EVENT_FILE:
		return load_event_file(parser->value);
	case 'c':
	case 'F':
		return take_rate(request, parser, id);
	case 'g':
		if (!options->sampling.stacks)
			options->sampling.stacks = PMK_STACKS_FRAME_POINTER;
		return 0;
	case CALL_GRAPH:
		return take_call_graph(options, parser);
	case 'm':
		return take_buffer_size(options, parser->value);
	case 'a':
	case 'C':
	case 'G':
	case 'p':
	case 't':
		return cli_take_target(&request->target, id, parser->value);
	case 'o':
		options->output_path = parser->value;
		return 0;
	case 'i':
		options->target.flags = PMK_EXISTING_THREADS;
		return 0;
	default:
		options->target.levels |= id == CLI_ALL_USER ? PMK_USER : 0;
		options->target.levels |= id == CLI_ALL_KERNEL ? PMK_KERNEL : 0;
		options->is_quiet |= id == 'q';
		options->is_strict |= id == CLI_STRICT;
		return 0;
	}
}

int cli_record_parse(int argc, char **argv, struct cli_record_options *options)
{
	struct request request = { options, .target = { .arena = &options->arena,
							.options = &options->target } };
	struct cli_parser parser;
	int error;

	*options = (struct cli_record_options){
		.target = { .size = sizeof(struct pmk_options), .flags = PMK_FOLLOW_CHILDREN },
		.sampling.size = sizeof(struct pmk_sampling),
		.output_path = "perf.data",
	};
	cli_parser_start(&parser, &cli_record_usage, argc, argv);
	error = cli_parse(&parser, take_option, &request);
	if (error)
		return error;
	options->command = parser.command;
	options->samples_command = !request.target.letter;
	if (options->samples_command && !options->command)
		return pmk_fail(
			EINVAL,
			"nothing to sample: give a command, or -a, -C, -G, -p or -t (see --help)");
	if (strcmp(options->output_path, "-") == 0)
		return pmk_fail(EINVAL, "a profile cannot go to standard output, as its head is "
					"rewritten at each flush: name a file with -o");
	error = cli_check_event_files_here();
	return error ? error : pmk_arena_check(&options->arena);
}
