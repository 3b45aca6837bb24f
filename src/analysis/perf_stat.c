/* SPDX-License-Identifier: MIT */
/* From perf's rows to a result. */
#include "analysis/perf_stat.h"

#include "analysis/perf_row.h"
#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "base/util.h"
#include "catalog/words.h"
#include "metric/spelling.h"
#include "result/merge.h"

#include <math.h>
#include <string.h>

enum {
	MOST_EVENTS = 4096,
	MOST_RUNS = 10000
};

/* perf prints an event once for each group that it is in: the nth rows of a name go together. */
struct tally {
	struct tally *again;
	struct pmk_value *value;
	bool only_idle; /* so far */
};

struct reader {
	const char *path;
	size_t line;
	char separator[PERF_SEPARATOR_SIZE];
	struct pmk_arena arena;
	size_t run_count;
	struct pmk_result **runs;
	bool in_run;
	struct pmk_names tallies; /* by event */

	/* Of one interval. */
	char time[sizeof(((struct perf_row *)0)->time)];
	struct pmk_arena keys;
	struct pmk_names cursors; /* by place and event, the link to the next row's tally */
};

static void end_interval(struct reader *reader)
{
	pmk_names_free(&reader->cursors);
	pmk_arena_free(&reader->keys);
}

/* perf prints a stuck counter's zero like any other count. One cluster alone may have been idle. */
static void doubt_zero(struct pmk_result *run, struct pmk_value *value)
{
	struct pmk_spelling spelling;

	if (value->count || value->running_ns < PMK_NS_PER_MS ||
	    !pmk_status_has_value(value->status))
		return;
	pmk_spelling_parse(&spelling, value->name);
	if (!*spelling.pmu && (!*spelling.filter || *spelling.filter == 'u') &&
	    pmk_listed("cycles cpu-cycles cpu_cycles instructions inst_retired", spelling.name))
		pmk_value_conclude(
			run, value,
			(struct pmk_verdict){ PMK_IMPLAUSIBLE, "counters-stuck",
					      "perf counted zero although the target ran" });
}

static void end_run(struct reader *reader)
{
	struct pmk_result *run = reader->in_run ? reader->runs[reader->run_count - 1] : NULL;

	for (size_t i = 0; run && i < run->total->event_count; i++)
		doubt_zero(run, run->total->events[i]);
	end_interval(reader);
	pmk_names_free(&reader->tallies);
	*reader->time = '\0';
	reader->in_run = false;
}

static int begin_run(struct reader *reader)
{
	struct pmk_result **runs =
		pmk_arena_grow(&reader->arena, reader->runs, reader->run_count, sizeof(void *));

	if (reader->run_count == MOST_RUNS)
		return pmk_fail(E2BIG, "%s:%zu: more than %d runs", reader->path, reader->line,
				MOST_RUNS);
	if (!runs)
		return pmk_out_of_memory();
	reader->runs = runs;
	runs[reader->run_count] = pmk_result_new();
	if (!runs[reader->run_count] || !pmk_result_add_total(runs[reader->run_count++]))
		return pmk_out_of_memory();
	reader->in_run = true;
	return 0;
}

static void *find_or_add(struct pmk_names *names, struct pmk_arena *arena, const char *name,
			 size_t size)
{
	void *item = pmk_names_find(names, name);

	if (item)
		return item;
	item = pmk_arena_alloc(arena, 1, size);
	return item && !pmk_names_add(names, pmk_arena_copy(arena, name), item) ? item : NULL;
}

static struct tally *tally_of(struct reader *reader, const struct perf_row *row)
{
	char key[sizeof(row->place) + sizeof(row->event)];
	struct tally **cursor;

	snprintf(key, sizeof(key), "%s\n%s", row->place, row->event);
	cursor = find_or_add(&reader->cursors, &reader->keys, key, sizeof(void *));
	if (!cursor)
		return NULL;
	if (!*cursor)
		return *cursor = find_or_add(&reader->tallies, &reader->arena, row->event,
					     sizeof(struct tally));
	if (!(*cursor)->again)
		(*cursor)->again = pmk_arena_alloc(&reader->arena, 1, sizeof(struct tally));
	return *cursor = (*cursor)->again;
}

/* In an interval in which the task slept, perf has nothing to count, and misses nothing. */
static bool was_idle(const struct perf_row *row)
{
	return row->kind == PERF_ROW_NOT_COUNTED && (*row->time || *row->place) &&
	       row->percent >= 100;
}

static struct pmk_verdict judge_row(const struct perf_row *row)
{
	if (row->kind == PERF_ROW_NOT_SUPPORTED)
		return (struct pmk_verdict){ PMK_UNSUPPORTED, "perf-not-supported",
					     "perf printed <not supported>" };
	if (row->kind == PERF_ROW_NOT_COUNTED)
		return (struct pmk_verdict){ PMK_NOT_COUNTED, "perf-not-counted",
					     "perf printed <not counted>" };
	if (row->is_partial)
		return (struct pmk_verdict){ PMK_PARTIAL, "saved-as-partial",
					     "the file marks it so" };
	if (row->is_rounded)
		return (struct pmk_verdict){
			PMK_ESTIMATED, "rounded",
			"the file has only its first digits, with an exponent"
		};
	if (row->percent < 100)
		return (struct pmk_verdict){
			PMK_ESTIMATED, "multiplexed",
			"perf counted it for part of the time, and scaled it up"
		};
	return (struct pmk_verdict){ 0 };
}

/* Old versions of perf give its clocks in milliseconds with decimals and no unit. */
static bool is_in_milliseconds(const struct perf_row *row)
{
	if (*row->unit)
		return strcasecmp(row->unit, "msec") == 0 || strcasecmp(row->unit, "ms") == 0;
	return row->value != floor(row->value) && (pmk_starts_with(row->event, "task-clock") ||
						   pmk_starts_with(row->event, "cpu-clock"));
}

/* Counts are whole numbers: clocks become nanoseconds, and other fractions hundredths. */
static uint64_t count_of(const struct perf_row *row, struct pmk_value *value,
			 struct pmk_arena *arena)
{
	bool is_clock = is_in_milliseconds(row);
	double count = row->value * (is_clock ? PMK_NS_PER_MS : 1);

	if ((is_clock || *row->unit) && !*value->unit) {
		value->unit = is_clock ? "ns" : pmk_arena_copy(arena, row->unit);
		value->scale = strcmp(value->unit, "ns") == 0 ? 1 : 0.01;
	}
	count = count / value->scale + 0.5;
	return count < 0x1p64 ? (uint64_t)count : UINT64_MAX;
}

static void add_row(struct pmk_result *run, struct pmk_value *value, const struct perf_row *row,
		    bool is_first)
{
	struct pmk_verdict verdict = is_first ? (struct pmk_verdict){ 0 } : pmk_verdict_of(value);
	struct pmk_verdict own = judge_row(row);
	bool some_value = pmk_status_has_value(own.status) ||
			  (!is_first && pmk_status_has_value(value->status));
	double running_ns = PMK_MIN(row->running_ns, 0x1p50);

	if (__builtin_add_overflow(value->count, count_of(row, value, pmk_result_arena(run)),
				   &value->count))
		own = (struct pmk_verdict){ PMK_IMPLAUSIBLE, "overflow",
					    "the sum is beyond 64 bits" };
	value->running_ns += running_ns;
	value->enabled_ns += running_ns * 100 / PMK_MIN(PMK_MAX(row->percent, 0.01), 100);
	pmk_verdict_worsen(&verdict, own);
	if (some_value && verdict.status > PMK_IMPLAUSIBLE)
		verdict.status = PMK_PARTIAL;
	pmk_value_conclude(run, value, verdict);
	value->raw = value->count;
}

static int take_row(struct reader *reader, const struct perf_row *row)
{
	int error = reader->in_run ? 0 : begin_run(reader);
	struct pmk_result *run;
	struct tally *tally;
	bool is_first;

	if (error)
		return error;
	if (strcmp(reader->time, row->time) != 0)
		end_interval(reader);
	memcpy(reader->time, row->time, sizeof(reader->time));
	run = reader->runs[reader->run_count - 1];
	tally = tally_of(reader, row);
	if (!tally)
		return pmk_out_of_memory();
	is_first = !tally->value;
	if (is_first && run->total->event_count == MOST_EVENTS)
		return pmk_fail(E2BIG, "%s:%zu: more than %d events", reader->path, reader->line,
				MOST_EVENTS);
	if (is_first)
		tally->value = pmk_scope_add_event(run, run->total, row->event);
	if (!tally->value)
		return pmk_out_of_memory();
	if (!is_first && was_idle(row))
		return 0;
	add_row(run, tally->value, row, is_first || tally->only_idle);
	tally->only_idle = was_idle(row);
	if (pmk_starts_with(row->event, "duration_time"))
		run->total->elapsed_ns = tally->value->count;
	return 0;
}

static int read_line(struct reader *reader, char *line)
{
	const char *start = line + strspn(line, " \t\"");
	struct perf_row row;

	if (pmk_starts_with(start, "# started on"))
		end_run(reader);
	if (*start == '#' || !*start)
		return 0;
	perf_row_parse(&row, line, reader->separator);
	/* Before the counts, perf's stream may hold a title or the program's own output. */
	if (row.kind == PERF_ROW_NO_COUNT || (row.kind == PERF_ROW_TEXT && !reader->in_run))
		return 0;
	if (row.kind == PERF_ROW_TEXT)
		return pmk_fail(EINVAL, "%s:%zu:1: expected a count, a unit and an event",
				reader->path, reader->line);
	if (row.kind == PERF_ROW_MALFORMED)
		return pmk_fail(EINVAL, "%s:%zu:%d: %s", reader->path, reader->line, row.column,
				row.problem);
	/* A row without a time, after rows with one, is their sum from --summary. */
	return *reader->time && !*row.time ? 0 : take_row(reader, &row);
}

static int read_lines(struct reader *reader, const char *text)
{
	char line[PERF_ROW_SIZE];
	int error = 0;

	while (*text && !error) {
		size_t length = strcspn(text, "\r\n");

		reader->line++;
		if (length >= sizeof(line))
			return pmk_fail(EINVAL, "%s:%zu: the line is longer than %d bytes",
					reader->path, reader->line, PERF_ROW_SIZE - 1);
		memcpy(line, text, length);
		line[length] = '\0';
		error = read_line(reader, line);
		text += length + (text[length] == '\r');
		text += *text == '\n';
	}
	if (!error && !reader->run_count)
		return pmk_fail(EINVAL,
				"%s:%zu: no counts: expected the output of `perf stat -x,` or "
				"of `pmukit stat --json`",
				reader->path, PMK_MAX(reader->line, 1));
	return error;
}

static bool count_the_same(const struct reader *reader)
{
	const struct pmk_scope *first = reader->runs[0]->total;

	for (size_t i = 1; i < reader->run_count; i++) {
		const struct pmk_scope *other = reader->runs[i]->total;

		if (other->event_count != first->event_count)
			return false;
		for (size_t j = 0; j < first->event_count; j++)
			if (strcmp(first->events[j]->name, other->events[j]->name) != 0)
				return false;
	}
	return true;
}

static int join_runs(const struct reader *reader, struct pmk_result **joined)
{
	struct pmk_result *result;

	if (reader->run_count > 1 && count_the_same(reader))
		return pmk_result_mean(reader->runs, reader->run_count, joined);
	result = pmk_result_new();
	if (!result || !pmk_result_add_total(result))
		return pmk_result_finish(result, pmk_out_of_memory(), joined);
	result->total->elapsed_ns = reader->runs[0]->total->elapsed_ns;
	for (size_t i = 0; i < reader->run_count; i++) {
		const struct pmk_scope *run = reader->runs[i]->total;

		if (result->total->event_count + run->event_count > MOST_EVENTS)
			return pmk_result_finish(result,
						 pmk_fail(E2BIG, "%s: more than %d events",
							  reader->path, MOST_EVENTS),
						 joined);
		for (size_t j = 0; j < run->event_count; j++) {
			struct pmk_value *value = pmk_scope_add_event(result, result->total, NULL);

			if (value)
				pmk_value_copy(result, value, run->events[j]);
		}
	}
	return pmk_result_finish(result, 0, joined);
}

int perf_stat_parse(const char *path, const char *text, struct pmk_result **result)
{
	struct reader reader = { .path = path };
	int error = read_lines(&reader, text);

	*result = NULL;
	end_run(&reader);
	if (!error)
		error = join_runs(&reader, result);
	for (size_t i = 0; i < reader.run_count; i++)
		pmk_result_free(reader.runs[i]);
	pmk_arena_free(&reader.arena);
	return error;
}
