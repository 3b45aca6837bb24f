/* SPDX-License-Identifier: MIT */
/* Reads the bare-metal driver's sample dumps (docs/formats.md) out of a console's log. */
#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "profile/readers.h"

#include <pmukit/catalog.h>

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
	DUMP_VERSION = 1,
	LONGEST_LINE = 1024,
	MOST_EVENTS = 4096,
};

/* One event of one task. Its count is a running total, so the last one stands. */
struct counter {
	struct pmk_profile_event *event;
	uint64_t count;
	uint64_t period;
	uint64_t sampled;
	uint64_t key[3]; /* MIDR, task, event */
};

struct task {
	struct pmk_thread *thread;
	uint64_t number;
};

struct reader {
	struct pmk_profile *profile;
	struct pmk_module *image;
	struct pmk_pool tasks;
	struct pmk_pool counters;
	struct pmk_stack_draft draft;
	uint64_t midr;
	bool is_in_dump;
	bool has_lost_lines;
	uint64_t samples; /* in this dump */
	uint64_t dropped; /* the largest running total */
};

/* Values are always written with "0x", so one without it has been damaged. */
static bool field(const char *line, const char *name, uint64_t *value)
{
	char key[24], digits[24];
	const char *at;

	snprintf(key, sizeof(key), " %s=0x", name);
	at = strstr(line, key);
	return at && sscanf(at + strlen(key), "%23[^ ]", digits) == 1 &&
	       pmk_parse_u64(digits, 16, value);
}

static struct counter *counter_of(struct reader *reader, uint64_t task, uint64_t code)
{
	const uint64_t key[] = { reader->midr, task, code };
	struct counter *counter =
		PMK_POOL_GET(&reader->counters, struct counter, key, key, sizeof(key));

	if (!counter->event) {
		const char *known = pmk_event_name(pmk_core_by_midr(reader->midr), code);
		char name[64];

		if (known)
			snprintf(name, sizeof(name), "%s", known);
		else
			snprintf(name, sizeof(name), "r%" PRIx64, code);
		pmk_lower_case(name);
		counter->event = pmk_profile_event(reader->profile, name);
	}
	return counter;
}

static const struct pmk_thread *thread_of(struct reader *reader, uint64_t number)
{
	struct task *task =
		PMK_POOL_GET(&reader->tasks, struct task, number, &number, sizeof(number));
	struct pmk_arena *arena = &reader->profile->arena;

	if (!task->thread) {
		task->thread = PMK_NEW(arena, struct pmk_thread, 1);
		*task->thread =
			(struct pmk_thread){ pmk_arena_printf(arena, "task %" PRIu64, number), 0,
					     number };
	}
	return task->thread;
}

static int begin_dump(struct reader *reader, const char *line)
{
	struct pmk_origin *origin = &reader->profile->origin;
	const struct pmk_core *core;
	uint64_t version, anchor;

	if (!field(line, "version", &version))
		return 0;
	if (version != DUMP_VERSION)
		return pmk_fail(ENOTSUP, "holds a dump of version %" PRIu64 ": use a newer pmukit",
				version);
	reader->has_lost_lines |= reader->is_in_dump;
	if (!field(line, "midr", &reader->midr) || !field(line, "anchor", &anchor))
		return 0;
	anchor &= ~UINT64_C(1); /* the Thumb bit */
	if (origin->anchor && origin->anchor_address != anchor)
		return pmk_fail(EINVAL, "holds dumps of different images: report them one by one");
	origin->anchor = "pmk_drv_dump";
	origin->anchor_address = anchor;
	core = pmk_core_by_midr(reader->midr);
	reader->draft.key.core_type =
		pmk_profile_text(reader->profile, core ? pmk_core_name(core) : "[unknown]");
	reader->is_in_dump = true;
	reader->samples = 0;
	return 0;
}

static void read_total(struct reader *reader, const char *line)
{
	uint64_t task, code, period, value, status;
	struct counter *counter;

	if (!field(line, "task", &task) || !field(line, "event", &code) ||
	    !field(line, "period", &period) || !field(line, "value", &value) ||
	    !field(line, "status", &status) || !period)
		return;
	counter = counter_of(reader, task, code);
	counter->count = value;
	counter->period = counter->event->period = period;
	counter->event->is_judged = counter->event->has_count = true;
	if (status)
		pmk_profile_doubt(reader->profile, counter->event, PMK_PARTIAL, "count-partial",
				  "%s",
				  status & 4   ? "counting was prohibited"
				  : status & 2 ? "the event was kept off its counter for a time"
					       : "the counter may have wrapped unseen");
}

static void read_sample(struct reader *reader, const char *line)
{
	uint64_t task, code, period, periods, pc;
	struct counter *counter;

	if (!field(line, "task", &task) || !field(line, "event", &code) ||
	    !field(line, "period", &period) || !field(line, "periods", &periods) ||
	    !field(line, "pc", &pc))
		return;
	counter = counter_of(reader, task, code);
	counter->event->period = period;
	counter->sampled += period * periods;
	if (periods > 1)
		pmk_profile_doubt(reader->profile, counter->event, PMK_PARTIAL, "overflow-late",
				  "overflow interrupts came whole periods late, so some samples "
				  "stand for work that was done elsewhere");
	reader->draft.key.event = counter->event;
	reader->draft.key.thread = thread_of(reader, task);
	reader->draft.locations[0] = pmk_module_location(reader->image, pc);
	pmk_profile_add(reader->profile, &reader->draft, (struct pmk_tally){ 1, period * periods });
	reader->samples++;
}

static void end_dump(struct reader *reader, const char *line)
{
	uint64_t samples, dropped;

	if (!field(line, "samples", &samples) || !field(line, "dropped", &dropped))
		return;
	reader->has_lost_lines |= samples != reader->samples || !reader->is_in_dump;
	reader->dropped = PMK_MAX(reader->dropped, dropped);
	reader->is_in_dump = false;
}

/*
 * A line in lower case with single spaces. NULs go, which a serial line adds and which are all
 * that UTF-16 adds to ASCII.
 */
static bool next_line(FILE *log, char line[LONGEST_LINE])
{
	size_t length = 0;
	int c;

	while ((c = getc_unlocked(log)) != EOF && c != '\n' && c != '\r') {
		c = isgraph(c) ? tolower(c) : c ? ' ' : '\0';
		if (c && length + 1 < LONGEST_LINE &&
		    (c != ' ' || (length && line[length - 1] != ' ')))
			line[length++] = c;
	}
	line[length] = '\0';
	return c != EOF || length;
}

/* A terminal program may put the time before each line. */
static int read_line(struct reader *reader, const char *line)
{
	if (strstr(line, "pmukit-samples "))
		return begin_dump(reader, line);
	if (strstr(line, "end "))
		end_dump(reader, line);
	else if (reader->is_in_dump && strstr(line, "total "))
		read_total(reader, line);
	else if (reader->is_in_dump && strstr(line, "sample "))
		read_sample(reader, line);
	if (reader->profile->events.count > MOST_EVENTS)
		return pmk_fail(E2BIG, "names over %d events", MOST_EVENTS);
	return 0;
}

static void judge(const struct reader *reader)
{
	struct pmk_profile *profile = reader->profile;

	if (reader->has_lost_lines || reader->is_in_dump)
		pmk_profile_doubt(profile, NULL, PMK_PARTIAL, "file-truncated",
				  "the log is truncated or damaged: lines of a dump are missing");
	if (reader->dropped)
		pmk_profile_doubt(profile, NULL, PMK_PARTIAL, "samples-lost",
				  "%s samples found the ring full",
				  pmk_grouped(reader->dropped).text);
	for (size_t i = 0; i < reader->counters.count; i++) {
		const struct counter *counter = reader->counters.items[i];

		counter->event->count += counter->count;
		counter->event->shortfall +=
			pmk_excess(pmk_excess(counter->count, counter->sampled), counter->period);
	}
	for (size_t i = 0; i < profile->events.count; i++) {
		struct pmk_profile_event *event = profile->events.items[i];

		event->lost = reader->dropped;
		if (event->shortfall)
			pmk_profile_doubt(profile, event, PMK_PARTIAL, "shortfall",
					  "the samples stand for %s of %s events",
					  pmk_grouped(event->total.weight).text,
					  pmk_grouped(event->count).text);
	}
}

int pmk_read_dump(struct pmk_profile *profile, FILE *log)
{
	const char *path = profile->options.elf ? profile->options.elf : "[image]";
	struct reader reader = {
		.profile = profile,
		.image = pmk_profile_module(profile, PMK_MODULE_IMAGE, path, NULL),
		.draft.depth = 1,
	};
	char line[LONGEST_LINE];
	int error = 0;

	while (!error && next_line(log, line))
		error = read_line(&reader, line);
	if (!error && !profile->origin.anchor)
		error = pmk_fail(EBADMSG, "is neither perf.data nor a log with a sample dump");
	else if (!error && !profile->events.count)
		error = pmk_fail(ENODATA, "holds a dump, but no event in it was sampled");
	if (!error)
		judge(&reader);
	pmk_pool_free(&reader.tasks);
	pmk_pool_free(&reader.counters);
	return error;
}
