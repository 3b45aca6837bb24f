/* SPDX-License-Identifier: MIT */
/* pmukit report: read a profile, write it in one form, and say what is wrong with it. */
#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/cli.h"
#include "cli/report_options.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static int write_report(struct cli_report_request *request)
{
	struct cli_report *report = &request->report;
	bool with_inlined = request->form->is_of_stacks;
	int error;

	for (size_t i = 0; i < report->event_count; i++)
		with_inlined |= report->events[i]->has_stacks &&
				report->columns & (PMK_BY_SYMBOL | PMK_BY_LINE);
	report->with_lines = report->columns & PMK_BY_LINE || request->form->is_of_stacks;
	pmk_profile_name_frames(&report->profile, report->with_lines,
				with_inlined && !request->no_inline);
	error = cli_output_open(&request->output, NULL);
	report->stream = request->output.stream;
	return cli_output_close(&request->output, error ? error : request->form->write(report));
}

static void say(struct pmk_profile *profile, const char *subject, const char *text)
{
	pmk_print_styled(stderr, PMK_PLAIN, false,
			 pmk_arena_printf(&profile->arena, "pmukit: %s: %s", subject, text));
	fputc('\n', stderr);
}

/* Whoever sends the report to a file or a script must still hear what is wrong with it. */
static int conclude(struct cli_report_request *request)
{
	struct cli_report *report = &request->report;
	struct pmk_profile *profile = &report->profile;
	bool is_shown = request->form->write == cli_report_table &&
			cli_output_is_terminal(&request->output);
	enum pmk_status worst = PMK_EXACT;
	bool is_empty = true;

	for (size_t i = 0; i < report->event_count; i++) {
		const struct pmk_profile_event *event = report->events[i];

		is_empty &= !event->total.samples;
		worst = PMK_MAX(worst, event->verdict.status);
		if (event->verdict.status != PMK_EXACT && !is_shown)
			say(profile,
			    pmk_arena_printf(&profile->arena, "%s is %s", event->name,
					     pmk_status_name(event->verdict.status)),
			    event->verdict.reason);
	}
	for (size_t i = 0; i < profile->warnings.count && !is_shown; i++)
		say(profile, "warning", ((struct pmk_warning *)profile->warnings.items[i])->text);
	if (is_empty)
		return CLI_EXIT_UNMET;
	return request->is_strict ? cli_check_strict(worst) : 0;
}

/* libdw goes on with some allocations that have failed, and crashes. Any other crash stays one. */
static void explain_crash(int number)
{
	static const char message[] = "pmukit: out of memory\n";

	if (errno == ENOMEM && write(STDERR_FILENO, message, sizeof(message) - 1) > 0)
		_exit(CLI_EXIT_TROUBLE);
	signal(number, SIG_DFL);
	raise(number);
}

int cli_report(int argc, char **argv)
{
	struct cli_report_request request;
	int error = cli_report_parse(argc, argv, &request), status;

	sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = explain_crash }, NULL);
	sigaction(SIGABRT, &(struct sigaction){ .sa_handler = explain_crash }, NULL);
	if (!error)
		error = pmk_profile_read(&request.report.profile, &request.profile);
	if (!error)
		error = choose_events(&request.report, request.event);
	if (!error)
		error = write_report(&request);
	status = error ? cli_finish(error) : conclude(&request);
	free(request.report.events);
	pmk_profile_free(&request.report.profile);
	return status;
}
