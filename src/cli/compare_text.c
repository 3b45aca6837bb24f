/* SPDX-License-Identifier: MIT */
/* A comparison for people: the same rows for a terminal and for Markdown. */
#include "cli/compare_report.h"

#include "base/error.h"
#include "base/names.h"
#include "result/metrics.h"
#include "result/text.h"

#include <math.h>
#include <string.h>

enum column {
	WHAT,
	SUBJECT,
	RUNS,
	MEAN,
	SPREAD,
	CHANGE,
	INTERVAL,
	VERDICT,
	REMARK,
	COLUMNS
};

#define ALIGNMENT "llrrrrlll"

struct row {
	const char *cells[COLUMNS];
};

static struct row heading(struct comparison *comparison)
{
	return (struct row){ { "", "", "runs", "mean", "deviation", "change",
			       pmk_arena_printf(&comparison->arena, "%g%% interval",
						100 * comparison->confidence) } };
}

/* A change too small for two decimals is not shown as zero. */
static const char *percent_text(struct pmk_arena *arena, double percent)
{
	if (isinf(percent))
		return "from zero";
	return pmk_arena_printf(
		arena, percent != 0 && fabs(percent) < 0.005 ? "%+.1g%%" : "%+.2f%%", percent);
}

static const char *mean_text(struct pmk_arena *arena, const struct quantity *quantity, double mean)
{
	bool is_count = quantity->kind != QUANTITY_METRIC && mean >= 0 && mean < 0x1p64;

	if (is_count && strcmp(quantity->unit, "ns") == 0)
		return pmk_arena_copy(arena, pmk_duration((uint64_t)mean).text);
	if (is_count && !*quantity->unit && mean == floor(mean))
		return pmk_arena_copy(arena, pmk_grouped((uint64_t)mean).text);
	return pmk_arena_printf(arena, "%s%s%s", pmk_metric_text(mean).text,
				*quantity->unit ? " " : "", quantity->unit);
}

static void describe_change(struct pmk_arena *arena, const struct change *change, struct row *row)
{
	static const char *const verdicts[] = {
		[VERDICT_SAME] = "no significant difference",
		[VERDICT_MORE] = "higher",
		[VERDICT_LESS] = "lower",
		[VERDICT_UNTESTED] = "one run: not tested",
	};

	row->cells[CHANGE] = percent_text(arena, change->percent);
	row->cells[VERDICT] = verdicts[change->verdict];
	if (change->has_interval)
		row->cells[INTERVAL] =
			pmk_arena_printf(arena, "%s to %s", percent_text(arena, change->low),
					 percent_text(arena, change->high));
}

static struct row row_of(struct pmk_arena *arena, const struct quantity *quantity, size_t subject)
{
	const struct measurement *each = &quantity->measurements[subject];
	const struct summary *summary = &each->summary;
	const char *status = each->verdict.status ? pmk_status_name(each->verdict.status) : "";
	struct row row = { { [SUBJECT] = pmk_arena_printf(arena, "%c", (int)('A' + subject)),
			     [MEAN] = "-",
			     [REMARK] = status } };

	if (!subject)
		row.cells[WHAT] =
			quantity->region
				? pmk_arena_printf(arena, "%s@%s", quantity->name, quantity->region)
				: quantity->name;
	if (summary->runs) {
		row.cells[RUNS] = pmk_arena_printf(arena, "%zu", summary->runs);
		row.cells[MEAN] = mean_text(arena, quantity, summary->mean);
	}
	if (summary->runs > 1 && summary->mean != 0)
		row.cells[SPREAD] = pmk_arena_printf(
			arena, "%.2f%%", 100 * summary->deviation / fabs(summary->mean));
	if (summary->outliers)
		row.cells[REMARK] =
			pmk_arena_printf(arena, "%s%s%zu outlier%s", status, *status ? ", " : "",
					 summary->outliers, summary->outliers > 1 ? "s" : "");
	if (each->has_change)
		describe_change(arena, &each->change, &row);
	return row;
}

typedef void paragraph_printer(FILE *stream, enum pmk_style style, const char *text);

/* Each reason once, then the warning and the gates. */
static void print_remarks(struct compare_report *report, FILE *stream, paragraph_printer *print)
{
	struct comparison *comparison = &report->comparison;
	struct pmk_arena *arena = &comparison->arena;
	struct pmk_names said = { 0 };

	for (size_t i = 0; i < comparison->quantity_count * comparison->subject_count; i++) {
		const struct quantity *quantity =
			&comparison->quantities[i / comparison->subject_count];
		struct pmk_verdict *verdict =
			&quantity->measurements[i % comparison->subject_count].verdict;

		if (!verdict->reason || pmk_names_find(&said, verdict->reason))
			continue;
		arena->failed |= pmk_names_add(&said, verdict->reason, verdict) != 0;
		print(stream, PMK_PLAIN,
		      pmk_arena_printf(arena, "%s: %s", pmk_status_name(verdict->status),
				       verdict->reason));
	}
	pmk_names_free(&said);
	if (comparison->warning)
		print(stream, PMK_YELLOW, comparison->warning);
	for (const struct gate *gate = report->gates; gate < report->gates + report->gate_count;
	     gate++)
		print(stream, gate_failed(gate) ? PMK_RED : PMK_GREEN,
		      pmk_arena_printf(arena, "%s: %s: %s", gate_failed(gate) ? "FAILED" : "passed",
				       gate->text, gate->explanation));
}

static void print_plain_paragraph(FILE *stream, enum pmk_style style, const char *text)
{
	fputc('\n', stream);
	if (style == PMK_PLAIN) {
		pmk_print_wrapped(stream, 2, text);
		return;
	}
	fputs("  ", stream);
	pmk_print_styled(stream, style, pmk_wants_colour(stream), text);
	fputc('\n', stream);
}

static void add_row(struct pmk_table *table, enum pmk_style style, struct row row)
{
	for (enum column column = WHAT; column < COLUMNS; column++)
		pmk_table_text(table, column == REMARK ? PMK_YELLOW : style, row.cells[column]);
}

int print_comparison_table(struct compare_report *report, FILE *stream)
{
	struct comparison *comparison = &report->comparison;
	struct pmk_table table = { .alignment = "ll", .colour = pmk_wants_colour(stream) };
	int error;

	for (size_t i = 0; i < comparison->subject_count; i++) {
		pmk_table_cell(&table, PMK_BOLD, "%c", (int)('A' + i));
		pmk_table_text(&table, PMK_PLAIN, comparison->subjects[i].label);
	}
	error = pmk_table_print(&table, stream);
	fputc('\n', stream);
	table.alignment = ALIGNMENT;
	add_row(&table, PMK_DIM, heading(comparison));
	for (size_t i = 0; i < comparison->quantity_count; i++) {
		const struct quantity *quantity = &comparison->quantities[i];

		for (size_t j = 0; j < comparison->subject_count; j++) {
			enum verdict verdict = quantity->measurements[j].change.verdict;

			add_row(&table,
				verdict == VERDICT_MORE || verdict == VERDICT_LESS ? PMK_BOLD
										   : PMK_PLAIN,
				row_of(&comparison->arena, quantity, j));
		}
	}
	error = pmk_table_print(&table, stream) ? pmk_out_of_memory() : error;
	print_remarks(report, stream, print_plain_paragraph);
	return error ? error : pmk_arena_check(&comparison->arena);
}

/* Commands and the names of regions stay text: no markup, no HTML, no mention of a user. */
static void print_escaped(FILE *stream, const char *text)
{
	for (; text && *text; text++) {
		if (strchr("\\`*_[]<>|&~$#!@", *text))
			fputc('\\', stream);
		fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
	}
}

static void print_markdown_row(FILE *stream, struct row row)
{
	for (enum column column = WHAT; column < COLUMNS; column++) {
		fputs("| ", stream);
		print_escaped(stream, row.cells[column]);
		fputc(' ', stream);
	}
	fputs("|\n", stream);
}

static void print_markdown_paragraph(FILE *stream, enum pmk_style style, const char *text)
{
	fputs(style == PMK_RED ? "\n**" : "\n", stream);
	print_escaped(stream, text);
	fputs(style == PMK_RED ? "**\n" : "\n", stream);
}

int print_comparison_markdown(struct compare_report *report, FILE *stream)
{
	struct comparison *comparison = &report->comparison;

	for (size_t i = 0; i < comparison->subject_count; i++) {
		fprintf(stream, "- **%c**: ", (int)('A' + i));
		print_escaped(stream, comparison->subjects[i].label);
		fputc('\n', stream);
	}
	fputc('\n', stream);
	print_markdown_row(stream, heading(comparison));
	for (const char *side = ALIGNMENT; *side; side++)
		fputs(*side == 'r' ? "|--:" : "|---", stream);
	fputs("|\n", stream);
	for (size_t i = 0; i < comparison->quantity_count; i++)
		for (size_t j = 0; j < comparison->subject_count; j++)
			print_markdown_row(
				stream, row_of(&comparison->arena, &comparison->quantities[i], j));
	print_remarks(report, stream, print_markdown_paragraph);
	return pmk_arena_check(&comparison->arena);
}
