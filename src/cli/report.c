/* SPDX-License-Identifier: MIT */
/* pmukit report: its options, and the choice of a form. */
#include "cli/report.h"

#include "base/error.h"
#include "base/file.h"
#include "base/table.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
	"Usage: pmukit report [OPTION]... [FILE]\n"
	"Show a profile: perf.data from 'pmukit record' or perf, or the bare-metal driver's dump.\n"
	"\n"
	"  -i, --input FILE     the profile (perf.data); - is standard input\n"
	"  -e, --event NAME     only this event\n"
	"  -s, --sort LIST      rows by symbol (the default), library, thread, process, core, line\n"
	"      --inclusive      order by the time in a function and all that it calls\n"
	"  -g, --callers        show each row's callers\n"
	"  -S, --symbol TEXT    only the functions whose name contains TEXT\n"
	"  -n, --top N          the first N rows (30); 0 shows all\n"
	"      --no-inline      leave inlined functions out of stacks\n"
	"      --no-demangle    keep C++ and Rust names as the linker has them\n"
	"\n"
	"      --json           all tables, for scripts\n"
	"      --html           one page with a flame graph\n"
	"      --folded         one line for each stack, for other flame-graph tools\n"
	"      --pprof          for pprof and the services that read its format\n"
	"  -o, --output FILE    write there, in place of standard output\n"
	"      --strict         exit with 3 unless every event is exact\n"
	"\n"
	"      --symfs DIR      the root of the recorded machine or container, or a copy of it\n"
	"      --elf FILE       the image that made a bare-metal dump\n"
	"      --vmlinux FILE   the recorded kernel\n"
	"      --kallsyms FILE  a copy of the recorded machine's /proc/kallsyms\n"
	"\n"
	"  pmukit report --callers --symbol memcpy\n"
	"  pmukit report --sort core,symbol\n"
	"  pmukit report --symfs board-root/ --html -o profile.html\n"
	"  pmukit report --elf firmware.elf console.log\n";

enum {
	DEFAULT_TOP = 30,
	OPTION_JSON = 256, /* these four are in the order of `forms` */
	OPTION_HTML,
	OPTION_FOLDED,
	OPTION_PPROF,
	OPTION_INCLUSIVE,
	OPTION_NO_INLINE,
	OPTION_NO_DEMANGLE,
	OPTION_STRICT,
	OPTION_SYMFS,
	OPTION_ELF,
	OPTION_KALLSYMS,
};

static const struct option options[] = {
	{ "input", required_argument, NULL, 'i' },
	{ "event", required_argument, NULL, 'e' },
	{ "sort", required_argument, NULL, 's' },
	{ "inclusive", no_argument, NULL, OPTION_INCLUSIVE },
	{ "callers", no_argument, NULL, 'g' },
	{ "symbol", required_argument, NULL, 'S' },
	{ "top", required_argument, NULL, 'n' },
	{ "no-inline", no_argument, NULL, OPTION_NO_INLINE },
	{ "no-demangle", no_argument, NULL, OPTION_NO_DEMANGLE },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "html", no_argument, NULL, OPTION_HTML },
	{ "folded", no_argument, NULL, OPTION_FOLDED },
	{ "pprof", no_argument, NULL, OPTION_PPROF },
	{ "output", required_argument, NULL, 'o' },
	{ "strict", no_argument, NULL, OPTION_STRICT },
	{ "symfs", required_argument, NULL, OPTION_SYMFS },
	{ "elf", required_argument, NULL, OPTION_ELF },
	{ "vmlinux", required_argument, NULL, OPTION_ELF },
	{ "kallsyms", required_argument, NULL, OPTION_KALLSYMS },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

static const struct form {
	int (*write)(const struct cli_report *report);
	bool is_of_stacks; /* so it has inlined functions even if only leaves were recorded */
	const char *suffix;
} forms[] = {
	{ cli_report_json, false, ".json" },
	{ cli_report_html, true, ".html" },
	{ cli_report_folded, true, ".folded" },
	{ cli_report_pprof, true, ".pb.gz" },
};

static const struct form table = { cli_report_table, false, NULL };

struct request {
	struct cli_report report;
	struct pmk_profile_options profile;
	const struct form *form;
	const char *event;
	const char *output;
	bool no_inline;
	bool is_strict;
	bool wants_help;
};

static int parse_columns(char *list, unsigned int *columns)
{
	static const struct {
		const char *name;
		enum pmk_column column;
	} known[] = {
		{ "symbol", PMK_BY_SYMBOL },   { "sym", PMK_BY_SYMBOL },
		{ "library", PMK_BY_LIBRARY }, { "dso", PMK_BY_LIBRARY },
		{ "thread", PMK_BY_THREAD },   { "tid", PMK_BY_THREAD },
		{ "process", PMK_BY_PROCESS }, { "pid", PMK_BY_PROCESS },
		{ "core", PMK_BY_CORE_TYPE },  { "core-type", PMK_BY_CORE_TYPE },
		{ "line", PMK_BY_LINE },       { "srcline", PMK_BY_LINE },
	};

	pmk_lower_case(list);
	for (char *word; (word = strsep(&list, ","));) {
		struct pmk_suggestion suggestion = { .typed = pmk_trim(word) };
		size_t i = 0;

		for (; i < PMK_ARRAY_SIZE(known) && strcmp(known[i].name, suggestion.typed) != 0;
		     i++)
			pmk_suggestion_offer(&suggestion, known[i].name);
		if (i == PMK_ARRAY_SIZE(known))
			return pmk_fail_unknown("sort key", &suggestion);
		*columns |= known[i].column;
	}
	return 0;
}

static int take_option(struct request *request, int option)
{
	switch (option) {
	case 'i':
		if (request->profile.path)
			return pmk_fail(EINVAL, "report takes one profile, not both '%s' and '%s'",
					request->profile.path, optarg);
		request->profile.path = optarg;
		return 0;
	case 's':
		return parse_columns(optarg, &request->report.columns);
	case 'n':
		return cli_parse_number("--top", optarg, 0, UINT32_MAX, &request->report.top);
	case 'e':
		request->event = optarg;
		return 0;
	case 'S':
		request->report.symbol = optarg;
		return 0;
	case 'o':
		request->output = optarg;
		return 0;
	case OPTION_SYMFS:
		request->profile.symfs = optarg;
		return 0;
	case OPTION_ELF:
		request->profile.elf = optarg;
		return 0;
	case OPTION_KALLSYMS:
		request->profile.kallsyms = optarg;
		return 0;
	case OPTION_JSON ... OPTION_PPROF:
		if (request->form != &table && request->form != &forms[option - OPTION_JSON])
			return pmk_fail(EINVAL,
					"choose one of --json, --html, --folded and --pprof");
		request->form = &forms[option - OPTION_JSON];
		return 0;
	default:
		request->report.with_callers |= option == 'g';
		request->report.by_inclusive |= option == OPTION_INCLUSIVE;
		request->profile.no_demangling |= option == OPTION_NO_DEMANGLE;
		request->no_inline |= option == OPTION_NO_INLINE;
		request->is_strict |= option == OPTION_STRICT;
		request->wants_help |= option == 'h';
		return PMK_MIN(option, 0);
	}
}

/* A bare word is the profile, but "--html page.html" can only mean the output. */
static int take_word(struct request *request, char *word)
{
	const char *suffix = request->form->suffix;

	optarg = word;
	return take_option(request, suffix && pmk_ends_with(word, suffix) ? 'o' : 'i');
}

static int parse_options(struct request *request, int argc, char **argv)
{
	int error = 0;

	while (!error && optind < argc) {
		int option = cli_next_option(argc, argv, "+:i:e:s:gS:n:o:h", options);

		if (option != -1)
			error = take_option(request, option);
		else if (optind < argc)
			error = take_word(request, argv[optind++]);
	}
	if (!request->profile.path)
		request->profile.path = "perf.data";
	if (!request->report.columns || request->report.symbol)
		request->report.columns |= PMK_BY_SYMBOL;
	return error;
}

static int check_path(const char *option, const char *path, bool is_directory)
{
	struct stat status;

	if (!path)
		return 0;
	if (stat(path, &status) || access(path, R_OK))
		return pmk_fail(errno, "%s: cannot open %s: %s", option, path, strerror(errno));
	if (is_directory ? !S_ISDIR(status.st_mode) : !S_ISREG(status.st_mode))
		return pmk_fail(EINVAL, "%s: %s is not a %s", option, path,
				is_directory ? "directory" : "file");
	return 0;
}

static int check_paths(const struct request *request)
{
	struct stat input, output;
	int error = check_path("--symfs", request->profile.symfs, true);

	if (!error)
		error = check_path("--elf or --vmlinux", request->profile.elf, false);
	if (!error)
		error = check_path("--kallsyms", request->profile.kallsyms, false);
	if (error)
		return error;
	if (request->output && !stat(request->output, &output) &&
	    !stat(request->profile.path, &input) && input.st_dev == output.st_dev &&
	    input.st_ino == output.st_ino)
		return pmk_fail(EINVAL, "the output would replace the profile %s", request->output);
	if (!request->output && isatty(STDOUT_FILENO) &&
	    (request->form->write == cli_report_html || request->form->write == cli_report_pprof))
		return pmk_fail(EINVAL, "this form is not for a terminal: name a file with -o");
	return 0;
}

/* "cycles" also picks "cycles:u". */
static int choose_events(struct cli_report *report, const char *name)
{
	const struct pmk_pool *all = &report->profile.events;
	struct pmk_suggestion suggestion = { .typed = name };

	for (size_t i = 0; i < all->count; i++) {
		struct pmk_profile_event *event = all->items[i];

		if (!name || (!strncasecmp(event->name, name, strlen(name)) &&
			      strchr(":", event->name[strlen(name)])))
			PMK_APPEND(report->events, report->event_count, event);
		else
			pmk_suggestion_offer(&suggestion, event->name);
	}
	return report->event_count ? 0 : pmk_fail_unknown("event", &suggestion);
}

static int write_report(struct request *request)
{
	struct cli_report *report = &request->report;
	bool with_inlined = request->form->is_of_stacks;
	struct pmk_output output;
	int error;

	for (size_t i = 0; i < report->event_count; i++)
		with_inlined |= report->events[i]->has_stacks &&
				report->columns & (PMK_BY_SYMBOL | PMK_BY_LINE);
	report->with_lines = report->columns & PMK_BY_LINE || request->form->is_of_stacks;
	pmk_profile_name_frames(&report->profile, report->with_lines,
				with_inlined && !request->no_inline);
	report->stream = stdout;
	if (!request->output)
		return request->form->write(report);
	error = pmk_output_open(&output, request->output);
	if (error)
		return error;
	report->stream = output.stream;
	error = request->form->write(report);
	if (!error)
		error = pmk_output_commit(&output);
	pmk_output_discard(&output);
	return error;
}

static void say(struct pmk_profile *profile, const char *subject, const char *text)
{
	pmk_print_styled(stderr, PMK_PLAIN, false,
			 pmk_arena_printf(&profile->arena, "pmukit: %s: %s", subject, text));
	fputc('\n', stderr);
}

/* Whoever sends the report to a file or a script must still hear what is wrong with it. */
static int conclude(struct request *request)
{
	struct cli_report *report = &request->report;
	struct pmk_profile *profile = &report->profile;
	bool is_shown = request->form == &table && !request->output && isatty(STDOUT_FILENO);
	bool is_empty = true, is_exact = true;

	for (size_t i = 0; i < report->event_count; i++) {
		const struct pmk_profile_event *event = report->events[i];

		is_empty &= !event->total.samples;
		is_exact &= event->verdict.status == PMK_EXACT;
		if (event->verdict.status != PMK_EXACT && !is_shown)
			say(profile,
			    pmk_arena_printf(&profile->arena, "%s is %s", event->name,
					     pmk_status_name(event->verdict.status)),
			    event->verdict.reason);
	}
	for (size_t i = 0; i < profile->warnings.count && !is_shown; i++)
		say(profile, "warning", ((struct pmk_warning *)profile->warnings.items[i])->text);
	return is_empty || (request->is_strict && !is_exact) ? CLI_EXIT_UNMET : 0;
}

int cli_report(int argc, char **argv)
{
	struct request request = { .form = &table, .report.top = DEFAULT_TOP };
	int error = parse_options(&request, argc, argv), status;

	if (!error && request.wants_help) {
		fputs(usage, stdout);
		return 0;
	}
	if (!error)
		error = check_paths(&request);
	if (!error)
		error = pmk_profile_read(&request.report.profile, &request.profile);
	if (!error)
		error = choose_events(&request.report, request.event);
	if (!error)
		error = write_report(&request);
	if (!error)
		error = pmk_flush(stdout, "to standard output");
	status = error ? cli_finish(error) : conclude(&request);
	free(request.report.events);
	pmk_profile_free(&request.report.profile);
	return status;
}
