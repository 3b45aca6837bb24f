/* SPDX-License-Identifier: MIT */
/* The command line of `pmukit report`. */
#include "cli/report_options.h"

#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/parser.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	DEFAULT_TOP = 30
};

enum {
	HTML = CLI_OWN_IDS,
	FOLDED,
	PPROF,
	STDIO,
	TOP,
	INCLUSIVE,
	NO_CHILDREN,
	NO_INLINE,
	NO_DEMANGLE,
	SYMFS,
	ELF,
	KALLSYMS,
};

static const struct cli_choice sort_keys[] = {
	{ PMK_BY_SYMBOL, { "symbol", "sym" }, "the function" },
	{ PMK_BY_LINE, { "line", "srcline" }, "the source file and line" },
	{ PMK_BY_LIBRARY, { "library", "dso" }, "the program, library or kernel" },
	{ PMK_BY_THREAD, { "thread", "tid" }, "the thread" },
	{ PMK_BY_PROCESS, { "process", "pid", "comm" }, "the process" },
	{ PMK_BY_CORE_TYPE, { "core", "core-type" }, "the core type" },
	{ 0 },
};

static const struct cli_option options[] = {
	CLI_HEADING("What to show"),
	CLI_VALUE('i', "input", "FILE", "the profile; default: perf.data; - is standard input"),
	CLI_VALUE('e', "event", "EVENT", "only this event"),
	{ 's', "sort", "LIST", "what makes a row; default: symbol", .choices = sort_keys },
	{ INCLUSIVE, "inclusive", NULL, "order by a function and all that it calls",
	  .synonym = "children" },
	CLI_FLAG(NO_CHILDREN, "no-children", "order by a function's own work: the default"),
	CLI_FLAG('g', "callers", "show each row's callers"),
	{ 'S', "symbol", "TEXT", "only the functions whose name contains TEXT",
	  .synonym = "symbol-filter" },
	CLI_VALUE(TOP, "top", "N", "the first N rows, or 0 for all; default: 30"),
	CLI_FLAG('n', "show-nr-samples", "as for perf; samples are always shown"),
	CLI_HEADING("Names"),
	CLI_VALUE(SYMFS, "symfs", "DIR", "the recorded machine's root, or a copy of it"),
	CLI_VALUE('k', "vmlinux", "FILE", "the recorded kernel"),
	CLI_VALUE(KALLSYMS, "kallsyms", "FILE", "a copy of the recorded machine's /proc/kallsyms"),
	CLI_VALUE(ELF, "elf", "FILE", "the image that made a bare-metal dump"),
	CLI_FLAG(NO_INLINE, "no-inline", "leave inlined functions out of stacks"),
	CLI_FLAG(NO_DEMANGLE, "no-demangle", "keep C++ and Rust names as the linker has them"),
	CLI_HEADING("Output"),
	CLI_FLAG(STDIO, "stdio", "as a table: the default"),
	CLI_FLAG(HTML, "html", "as one page with a flame graph"),
	CLI_FLAG(FOLDED, "folded", "as one line a stack, for other flame-graph tools"),
	CLI_FLAG(PPROF, "pprof", "for pprof and the services that read its format"),
	CLI_OPTION_JSON,
	CLI_OPTION_OUTPUT,
	CLI_OPTION_STRICT,
	{ 0 },
};

const struct cli_usage cli_report_usage = {
	.name = "report",
	.summary = "show a profile: tables, flame graph, JSON, pprof",
	.synopsis = "[OPTION]... [[-i] FILE]",
	.description = "Show a profile, on any machine: a perf.data file of 'pmukit record' or "
		       "perf, or a dump of the bare-metal driver.",
	.options = options,
	.examples = "# Who calls memcpy?\n"
		    "pmukit report --callers --symbol memcpy\n"
		    "# Each core type's hottest functions\n"
		    "pmukit report --sort core,symbol\n"
		    "# A flame graph of a board's profile, made on a laptop\n"
		    "pmukit report --symfs board-root/ --html -o profile.html\n"
		    "# Samples that firmware printed on its console\n"
		    "pmukit report --elf firmware.elf console.log\n",
	.operands = CLI_OPERANDS_ANYWHERE,
};

static const struct cli_report_form forms[] = {
	{ STDIO, false, cli_report_table, NULL },    { 'j', false, cli_report_json, ".json" },
	{ HTML, true, cli_report_html, ".html" },    { FOLDED, true, cli_report_folded, ".folded" },
	{ PPROF, true, cli_report_pprof, ".pb.gz" },
};

struct reading {
	struct cli_report_request *request;
	const struct cli_option *form, *image;
	int previous_id;
};

/* perf's -g may have a value, which starts with the shape of its graph. */
static bool is_perfs_graph(const char *word)
{
	static const char *const shapes[] = {
		"none", "graph", "flat", "fractal", "caller", "callee"
	};

	for (size_t i = 0; i < PMK_ARRAY_SIZE(shapes); i++)
		if (pmk_starts_with(word, shapes[i]) && strchr(",", word[strlen(shapes[i])]))
			return true;
	return false;
}

static int take_perfs_graph(struct cli_report_request *request, const char *word)
{
	request->report.with_callers = false;
	return pmk_starts_with(word, "none")
		       ? 0
		       : pmk_fail(
				 EINVAL,
				 "-g takes no '%s': it shows each row's callers, and --html whole stacks",
				 word);
}

/* A bare word is the profile, but "--html page.html" can only mean the output. */
static int take_operand(struct cli_report_request *request, const struct cli_parser *parser)
{
	const char *suffix = request->form->suffix;

	if (!suffix || !pmk_ends_with(parser->value, suffix))
		return cli_take_once(parser, &request->profile.path);
	request->output.path = parser->value;
	return 0;
}

static int take_flag(struct reading *reading, const struct cli_parser *parser, int id)
{
	struct cli_report_request *request = reading->request;

	for (size_t i = 0; i < PMK_ARRAY_SIZE(forms); i++) {
		if (forms[i].id == id) {
			request->form = &forms[i];
			return cli_take_exclusive(parser, &reading->form);
		}
	}
	if (id == INCLUSIVE || id == NO_CHILDREN)
		request->report.by_inclusive = id == INCLUSIVE;
	request->report.with_callers |= id == 'g';
	request->profile.no_demangling |= id == NO_DEMANGLE;
	request->no_inline |= id == NO_INLINE;
	request->is_strict |= id == CLI_STRICT;
	return 0;
}

static int take_option(void *context, struct cli_parser *parser, int id)
{
	struct reading *reading = context;
	struct cli_report_request *request = reading->request;
	bool follows_callers = reading->previous_id == 'g';
	int error;

	reading->previous_id = id;
	switch (id) {
	case CLI_OPERAND:
		if (follows_callers && is_perfs_graph(parser->value))
			return take_perfs_graph(request, parser->value);
		return take_operand(request, parser);
	case 'i':
		return cli_take_once(parser, &request->profile.path);
	case 's':
		return cli_take_choices(parser, &request->report.columns);
	case TOP:
		return cli_take_number(parser, 0, UINT32_MAX, &request->report.top);
	case 'e':
		return cli_take_once(parser, &request->event);
	case 'S':
		return cli_take_once(parser, &request->report.symbol);
	case 'o':
		request->output.path = parser->value;
		return 0;
	case SYMFS:
		return cli_take_once(parser, &request->profile.symfs);
	case 'k':
	case ELF:
		error = cli_take_exclusive(parser, &reading->image);
		return error ? error : cli_take_once(parser, &request->profile.elf);
	case KALLSYMS:
		return cli_take_once(parser, &request->profile.kallsyms);
	default:
		return take_flag(reading, parser, id);
	}
}

static int check_path(const char *option, const char *path, bool is_directory)
{
	struct stat status;

	if (!path)
		return 0;
	if (stat(path, &status) || access(path, R_OK))
		return pmk_fail(errno, "%s: cannot read %s: %s", option, path, strerror(errno));
	if (is_directory ? !S_ISDIR(status.st_mode) : !S_ISREG(status.st_mode))
		return pmk_fail(EINVAL, "%s: %s is not a %s", option, path,
				is_directory ? "directory" : "file");
	return 0;
}

static int check_paths(const struct cli_report_request *request)
{
	int error = check_path("--symfs", request->profile.symfs, true);

	if (!error)
		error = check_path("--elf or --vmlinux", request->profile.elf, false);
	if (!error)
		error = check_path("--kallsyms", request->profile.kallsyms, false);
	if (!error && cli_output_is_terminal(&request->output) &&
	    (request->form->id == HTML || request->form->id == PPROF))
		return pmk_fail(EINVAL, "this form is not for a terminal: name a file with -o");
	return error ? error : cli_output_spare(&request->output, request->profile.path);
}

int cli_report_parse(int argc, char **argv, struct cli_report_request *request)
{
	struct reading reading = { .request = request };
	struct cli_parser parser;
	int error;

	*request = (struct cli_report_request){ .form = forms, .report.top = DEFAULT_TOP };
	cli_parser_start(&parser, &cli_report_usage, argc, argv);
	error = cli_parse(&parser, take_option, &reading);
	if (!request->profile.path)
		request->profile.path = "perf.data";
	if (!request->report.columns || request->report.symbol)
		request->report.columns |= PMK_BY_SYMBOL;
	return error ? error : check_paths(request);
}
