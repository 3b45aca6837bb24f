/* SPDX-License-Identifier: MIT */
/* pmukit report's table for people. */
#include "cli/report.h"

#include "base/table.h"
#include "base/text.h"
#include "base/util.h"

#include <string.h>

enum {
	CALLERS_SHOWN = 5, /* unless all rows are, or only a few symbols */
};

struct printer {
	const struct cli_report *report;
	const struct pmk_profile_event *event;
	struct pmk_table table;
	struct pmk_arena arena;
	bool with_inclusive;
};

#define text_of(printer, ...) pmk_arena_printf(&(printer)->arena, __VA_ARGS__)

static void print_heading(struct printer *printer)
{
	const struct pmk_profile_event *event = printer->event;
	enum pmk_status status = event->verdict.status;
	FILE *stream = printer->report->stream;
	bool colour = printer->table.colour;

	pmk_print_styled(stream, PMK_BOLD, colour, event->name);
	fprintf(stream, ": %s sample%s", pmk_grouped(event->total.samples).text,
		event->total.samples == 1 ? "" : "s");
	if (event->total.samples && event->is_clock)
		fprintf(stream, " for %s", pmk_duration(event->total.weight).text);
	else if (event->total.samples)
		fprintf(stream, " for %s events", pmk_grouped(event->total.weight).text);
	if (event->has_count)
		fprintf(stream, ", of %s counted",
			(event->is_clock ? pmk_duration : pmk_grouped)(event->count).text);
	if (event->lost)
		fprintf(stream, "; %s lost", pmk_grouped(event->lost).text);
	fputs("  ", stream);
	pmk_print_styled(stream,
			 status == PMK_EXACT		? PMK_GREEN
			 : pmk_status_has_value(status) ? PMK_YELLOW
							: PMK_RED,
			 colour, text_of(printer, "[%s]", pmk_status_name(status)));
	fputc('\n', stream);
	if (event->verdict.reason)
		pmk_print_wrapped(stream, 2, event->verdict.reason);
	if (event->note)
		pmk_print_wrapped(stream, 2, text_of(printer, "note: %s", event->note));
}

static void add_share(struct printer *printer, enum pmk_style style, struct pmk_tally part)
{
	struct pmk_tally whole = printer->event->total;
	double share = whole.weight ? (double)part.weight / whole.weight : 0;

	pmk_table_cell(&printer->table, style, "%s%%", pmk_decimal(100 * share, 2).text);
}

static void add_titles(struct printer *printer)
{
	unsigned int columns = printer->report->columns;
	const char *titles[] = {
		"Self",
		printer->with_inclusive ? "Inclusive" : "",
		"Samples",
		columns & PMK_BY_CORE_TYPE ? "Core type" : "",
		columns & PMK_BY_THREAD	   ? "Thread"
		: columns & PMK_BY_PROCESS ? "Process"
					   : "",
		columns & PMK_COLUMNS_OF_FRAMES ? "Library" : "",
		columns & PMK_BY_LINE ? "Line" : "",
		columns & PMK_BY_SYMBOL ? "Symbol" : "",
	};

	for (size_t i = 0; i < PMK_ARRAY_SIZE(titles); i++)
		pmk_table_text(&printer->table, PMK_BOLD, titles[i]);
}

static const char *line_of(struct printer *printer, const struct pmk_row_key *key)
{
	if (!key->file)
		return "[unknown]";
	return text_of(printer, "%s:%u", basename(key->file), key->line);
}

/* A caller's mark goes before the last of its cells. */
static void add_key(struct printer *printer, enum pmk_style style, const struct pmk_row *row,
		    const char *mark)
{
	unsigned int columns = printer->report->columns;
	const struct pmk_row_key *key = &row->key;
	const struct pmk_thread *thread = row->first_thread;
	const char *cells[] = {
		key->core_type,
		columns & (PMK_BY_THREAD | PMK_BY_PROCESS)
			? text_of(printer, "%s (%d)", thread->name,
				  key->thread ? thread->tid : thread->pid)
			: NULL,
		key->module ? key->module->name : NULL,
		columns & PMK_BY_LINE ? line_of(printer, key) : NULL,
		key->function ? key->function->name : NULL,
	};
	size_t count = PMK_ARRAY_SIZE(cells), last = count - 1;

	while (last && !cells[last])
		last--;
	for (size_t i = 0; i < count; i++)
		pmk_table_cell(&printer->table, style, "%s%s", i == last ? mark : "",
			       cells[i] ? cells[i] : "");
}

static void add_row(struct printer *printer, const struct pmk_row *row)
{
	const struct cli_report *report = printer->report;
	struct pmk_table *table = &printer->table;
	bool shows_all = report->symbol || !report->top;

	add_share(printer, row->self.samples ? PMK_PLAIN : PMK_DIM, row->self);
	if (printer->with_inclusive)
		add_share(printer, PMK_PLAIN, row->inclusive);
	else
		pmk_table_text(table, PMK_PLAIN, "");
	pmk_table_text(table, PMK_PLAIN, pmk_grouped(row->self.samples).text);
	add_key(printer, PMK_PLAIN, row, "");
	for (size_t i = 0; i < row->caller_count && (shows_all || i < CALLERS_SHOWN); i++) {
		pmk_table_text(table, PMK_PLAIN, "");
		add_share(printer, PMK_DIM, row->callers[i]->tally);
		pmk_table_text(table, PMK_PLAIN, "");
		add_key(printer, PMK_DIM, row->callers[i]->caller, "  <- ");
	}
}

static int print_rows(struct printer *printer, const struct pmk_rows *rows)
{
	const struct cli_report *report = printer->report;
	size_t matches = 0;
	int error;

	add_titles(printer);
	for (size_t i = 0; i < rows->count; i++) {
		const struct pmk_row *row = rows->items[i];

		if (report->symbol && !strstr(row->key.function->name, report->symbol))
			continue;
		if (++matches <= report->top || !report->top)
			add_row(printer, row);
	}
	fputc('\n', report->stream);
	error = pmk_table_print(&printer->table, report->stream);
	if (!matches)
		fputs("(no function has such a name)\n", report->stream);
	if (report->top && matches > report->top)
		fprintf(report->stream, "(%s more; --top 0 shows all)\n",
			pmk_grouped(matches - report->top).text);
	if (!printer->event->has_stacks && (report->with_callers || report->by_inclusive))
		fputs("(no stacks were recorded; 'pmukit record -g' does that)\n", report->stream);
	return error;
}

static int print_event(struct printer *printer, const struct pmk_profile_event *event)
{
	const struct cli_report *report = printer->report;
	struct pmk_row_query query = { event, report->columns, report->with_callers,
				       report->by_inclusive };
	struct pmk_rows rows;
	int error;

	printer->event = event;
	printer->with_inclusive = event->has_stacks && report->columns & PMK_COLUMNS_OF_FRAMES;
	print_heading(printer);
	if (!event->total.samples)
		return 0;
	pmk_rows_sum(&rows, &report->profile, query);
	error = print_rows(printer, &rows);
	pmk_rows_free(&rows);
	return error;
}

int cli_report_table(const struct cli_report *report)
{
	struct printer printer = {
		.report = report,
		.table = { .alignment = "rrrlllll", .colour = pmk_wants_colour(report->stream) },
	};
	const struct pmk_pool *warnings = &report->profile.warnings;
	int error = 0;

	for (size_t i = 0; i < report->event_count && !error; i++) {
		if (i)
			fputc('\n', report->stream);
		error = print_event(&printer, report->events[i]);
	}
	for (size_t i = 0; i < warnings->count; i++) {
		const struct pmk_warning *warning = warnings->items[i];

		if (!i)
			fputc('\n', report->stream);
		pmk_print_styled(report->stream, PMK_YELLOW, printer.table.colour,
				 text_of(&printer, "warning: %s", warning->text));
		fputc('\n', report->stream);
	}
	pmk_arena_free(&printer.arena);
	return error;
}
