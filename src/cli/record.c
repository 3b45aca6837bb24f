/* SPDX-License-Identifier: MIT */
/* pmukit record: sample into a file until the target ends, and say how good the profile is. */
#include "base/error.h"
#include "base/util.h"
#include "cli/child.h"
#include "cli/cli.h"
#include "cli/record_options.h"
#include "profile/record/recorder.h"
#include "result/text.h"

#include <string.h>
#include <unistd.h>

enum {
	FLUSH_INTERVAL_MS = 250 /* the most that a killed recorder loses */
};

struct record_command {
	struct cli_record_options options;
	char **arguments;
	struct cli_child child;
	struct pmk_recorder recorder;
	int wakeups;
	int unmet; /* with its message, if the profile is empty */
	enum pmk_status worst;
};

static void print_paragraph(struct pmk_arena *arena, int indent, const char *id, const char *text)
{
	pmk_print_wrapped(stderr, indent, id ? pmk_arena_printf(arena, "%s [%s]", text, id) : text);
}

/* Before a long run is spent on it. */
static void warn_of_foreseen_flaws(struct record_command *command)
{
	const pmk_sampler *sampler = command->recorder.sampler;
	struct pmk_arena *arena = &command->options.arena;

	for (size_t i = 0; i < sampler->event_count; i++) {
		struct pmk_verdict flaw = pmk_foreseen_flaw(sampler, i);

		if (flaw.status)
			print_paragraph(arena, 0, flaw.reason_id,
					pmk_arena_printf(arena, "pmukit: %s may miss samples: %s",
							 sampler->events[i].name, flaw.reason));
	}
	fflush(stderr);
}

static void print_event(struct pmk_arena *arena, const struct pmk_sampled_event *event, bool colour)
{
	fputs("  ", stderr);
	pmk_print_styled(stderr, PMK_BOLD, colour, event->name);
	fprintf(stderr, ": %s sample%s, ", pmk_grouped(event->samples).text,
		event->samples == 1 ? "" : "s");
	pmk_print_styled(stderr, pmk_status_style(event->status), colour,
			 pmk_status_name(event->status));
	fputc('\n', stderr);
	if (event->reason)
		print_paragraph(arena, 4, event->reason_id, event->reason);
	if (event->note)
		print_paragraph(arena, 4, NULL, event->note);
}

static void print_copies(struct record_command *command, enum pmk_binary_copy copy,
			 const char *fate)
{
	size_t count = pmk_count_copies(&command->recorder.binaries, copy);
	struct pmk_arena *arena = &command->options.arena;

	if (count)
		print_paragraph(arena, 2, NULL,
				pmk_arena_printf(arena, "%zu deleted or containerized binar%s %s",
						 count, count == 1 ? "y" : "ies", fate));
}

static void print_summary(struct record_command *command, const struct pmk_sample_summary *summary)
{
	bool colour = pmk_wants_colour(stderr);

	fprintf(stderr, "Recorded %s in ", pmk_duration(summary->elapsed_ns).text);
	pmk_print_styled(stderr, PMK_PLAIN, false, command->options.output_path);
	fputs(":\n", stderr);
	for (size_t i = 0; i < summary->event_count; i++)
		print_event(&command->options.arena, summary->events[i], colour);
	print_copies(command, PMK_COPY_MADE, "kept in ~/.debug, for reports");
	print_copies(command, PMK_COPY_FAILED,
		     "could not be kept in ~/.debug: give report a copy with --symfs");
}

static void conclude(struct record_command *command, const struct pmk_sample_summary *summary)
{
	const struct pmk_sampled_event *first = summary->events[0];
	enum pmk_status worst = PMK_EXACT;
	uint64_t samples = 0;

	for (size_t i = 0; i < summary->event_count; i++) {
		samples += summary->events[i]->samples;
		worst = PMK_MAX(worst, summary->events[i]->status);
	}
	/* Of one empty event, the error says it all. */
	if ((worst != PMK_EXACT || !command->options.is_quiet) &&
	    (samples || summary->event_count > 1))
		print_summary(command, summary);
	if (!samples)
		command->unmet = pmk_fail(ENODATA, "the profile of %s is empty: %s [%s]",
					  first->name, first->reason, first->reason_id);
	command->worst = worst;
}

/* Returns when the command has ended or, if there is none, the target has or the user says so. */
static int follow(struct record_command *command)
{
	struct pmk_recorder *recorder = &command->recorder;

	for (;;) {
		int living =
			pmk_sampler_wait(recorder->sampler, command->wakeups, FLUSH_INTERVAL_MS);
		int error;

		if (living <= 0)
			return living;
		if (cli_wait(&command->child, 0) != CLI_WAKE_DEADLINE)
			return 0;
		error = pmk_recorder_flush(recorder);
		/* After a failed write there is still a verdict to store. */
		if (error)
			return recorder->write_error ? 0 : error;
	}
}

static int start(struct record_command *command)
{
	struct cli_record_options *options = &command->options;
	int error = options->command ? cli_child_fork(&command->child, options->command, false) : 0;

	if (error)
		return error;
	command->wakeups = cli_open_wakeups();
	if (command->wakeups < 0)
		return command->wakeups;
	if (options->samples_command) {
		options->target.pid = command->child.pid;
		options->target.flags |= PMK_START_ON_EXEC;
	}
	error = pmk_recorder_open(&command->recorder, options->output_path, options->events,
				  &options->target, &options->sampling);
	if (error == -EOPNOTSUPP && options->events)
		return pmk_fail(error, "%s; without -e, a source that works is chosen",
				pmk_error());
	if (error)
		return error;
	warn_of_foreseen_flaws(command);
	/* A mistyped command must not push the last profile aside. */
	error = options->command ? cli_child_release(&command->child) : 0;
	return error ? error : pmk_writer_publish(&command->recorder.writer);
}

static void await_command(struct record_command *command)
{
	while (command->child.pid)
		cli_wait(&command->child, CLI_NO_DEADLINE);
}

/* Its events may end before it does, and only its end tells how long it ran. */
static void await_sampled_command(struct record_command *command)
{
	struct pmk_recorder *recorder = &command->recorder;

	if (!command->options.samples_command || pmk_recorder_flush(recorder) < 0)
		return;
	await_command(command);
	if (!(command->options.target.flags & PMK_FOLLOW_CHILDREN))
		return;
	recorder->target_cpu_ns = command->child.user_ns + command->child.system_ns;
	recorder->is_outlived = pmk_sampler_wait(recorder->sampler, -1, 0) > 0;
}

static int record(struct record_command *command)
{
	const struct pmk_sample_summary *summary;
	int error = start(command);

	if (!error)
		error = follow(command);
	if (error)
		return error;
	await_sampled_command(command);
	error = pmk_recorder_finish(&command->recorder, command->arguments, &summary);
	if (error && command->recorder.write_error)
		return pmk_fail(error, "%s; it holds the samples up to there", pmk_error());
	if (!error)
		conclude(command, summary);
	return error;
}

/* Whatever became of the profile, the user's command runs to its end. */
static int run(struct record_command *command)
{
	static char buffer[BUFSIZ];
	int error, status;

	setvbuf(stderr, buffer, _IOFBF, sizeof(buffer));
	cli_take_over_process();
	error = record(command);
	status = cli_finish(error ? error : command->unmet);
	if (!error && command->unmet)
		status = CLI_EXIT_UNMET;
	if (!status && command->options.is_strict)
		status = cli_check_strict(command->worst);
	error = pmk_recorder_close(&command->recorder);
	if (!status)
		status = cli_finish(error);
	fflush(stderr);
	cli_child_abandon(&command->child);
	await_command(command);
	if (command->wakeups >= 0)
		close(command->wakeups);
	return status;
}

int cli_record(int argc, char **argv)
{
	struct record_command command = { .arguments = argv, .wakeups = -1 };
	int status = cli_finish(cli_record_parse(argc, argv, &command.options));

	if (!status)
		status = run(&command);
	pmk_arena_free(&command.options.arena);
	return command.child.wait_status ? cli_pass_on(command.child.wait_status) : status;
}
