/* SPDX-License-Identifier: MIT */
/* Event lists as perf users write them. */
#include "count/syntax.h"

#include "base/error.h"
#include "base/text.h"

#include <pmukit/pmukit.h>

#include <string.h>

#define SPACE " \t\r\n"

struct parser {
	struct pmk_arena *arena;
	const char *list;
	const char *cursor;
	struct pmk_event_spec *specs;
	int count;
	int groups;
};

static int fail_here(const struct parser *parser, const char *problem)
{
	return pmk_fail(EINVAL, "%s at character %d of '%.200s'", problem,
			(int)(parser->cursor - parser->list) + 1, parser->list);
}

static bool take(struct parser *parser, char wanted)
{
	parser->cursor += strspn(parser->cursor, SPACE);
	if (*parser->cursor != wanted)
		return false;
	parser->cursor++;
	return true;
}

static char *text_between(struct parser *parser, const char *start, const char *end)
{
	return pmk_trim(pmk_arena_printf(parser->arena, "%.*s", (int)(end - start), start));
}

static char *take_until(struct parser *parser, const char *stops)
{
	const char *start = parser->cursor;

	parser->cursor += strcspn(start, stops);
	return text_between(parser, start, parser->cursor);
}

int pmk_parse_terms(struct pmk_arena *arena, const char *text, struct pmk_terms *terms)
{
	char *rest = pmk_trim(pmk_arena_copy(arena, text));

	*terms = (struct pmk_terms){ 0 };
	if (!*rest)
		return pmk_arena_check(arena);
	for (char *value; (value = strsep(&rest, ","));) {
		const char *key = pmk_trim(strsep(&value, "="));

		value = value ? pmk_trim(value) : NULL;
		if (!*key || (value && !*value))
			return pmk_fail(EINVAL, "an empty term or value in '%.200s'", text);
		terms->list =
			pmk_arena_grow(arena, terms->list, terms->count, sizeof(*terms->list));
		if (!terms->list)
			return pmk_out_of_memory();
		terms->list[terms->count++] = (struct pmk_term){ key, value };
	}
	return 0;
}

static int take_modifiers(struct parser *parser, unsigned int *levels)
{
	for (; *parser->cursor && !strchr(",}" SPACE, *parser->cursor); parser->cursor++) {
		switch (*parser->cursor) {
		case 'u':
		case 'U':
			*levels |= PMK_USER;
			break;
		case 'k':
		case 'K':
			*levels |= PMK_KERNEL;
			break;
		case 'h':
			*levels |= PMK_HYPERVISOR;
			break;
		case 'H':
			return fail_here(
				parser, "'H' means the host to perf; write 'h' for the hypervisor");
		default:
			return fail_here(parser, "a modifier other than u, k or h");
		}
	}
	return 0;
}

static int take_modifiers_after_colon(struct parser *parser, unsigned int *levels)
{
	int error;

	if (!take(parser, ':'))
		return 0;
	parser->cursor += strspn(parser->cursor, SPACE);
	error = take_modifiers(parser, levels);
	return error || *levels ? error : fail_here(parser, "u, k or h is missing");
}

/* perf's term "name=LABEL" renames the event, and says nothing to the PMU. */
static const char *extract_label(struct pmk_terms *terms)
{
	const char *label = NULL;
	size_t kept = 0;

	for (size_t i = 0; i < terms->count; i++) {
		if (terms->list[i].value && strcasecmp(terms->list[i].key, "name") == 0)
			label = terms->list[i].value;
		else
			terms->list[kept++] = terms->list[i];
	}
	terms->count = kept;
	return label;
}

static int take_slashed_terms(struct parser *parser, struct pmk_event_spec *spec)
{
	const char *text = take_until(parser, "/{}");
	int error;

	if (!take(parser, '/'))
		return fail_here(parser, "a closing '/' is missing");
	error = pmk_parse_terms(parser->arena, text, &spec->terms);
	if (error)
		return error;
	spec->name = extract_label(&spec->terms);
	return *parser->cursor == ':' ? 0 : take_modifiers(parser, &spec->levels);
}

static int take_event(struct parser *parser, int group)
{
	struct pmk_event_spec spec = { .group = group };
	const char *start = parser->cursor;
	const char *word = take_until(parser, ",{}:/=");
	int error;

	if (!*word)
		return fail_here(parser, *parser->cursor == '{' ? "a group inside a group"
								: "an event is missing");
	if (parser->count == PMK_MAX_EVENTS)
		return pmk_fail(EINVAL, "more than the limit of %d events", PMK_MAX_EVENTS);
	if (take(parser, '/')) {
		spec.qualifier = word;
		error = take_slashed_terms(parser, &spec);
	} else {
		error = pmk_parse_terms(parser->arena, word, &spec.terms);
	}
	if (!error)
		error = take_modifiers_after_colon(parser, &spec.levels);
	if (error)
		return error;
	if (!spec.name)
		spec.name = text_between(parser, start, parser->cursor);
	parser->specs = pmk_arena_grow(parser->arena, parser->specs, parser->count, sizeof(spec));
	if (!parser->specs)
		return pmk_out_of_memory();
	parser->specs[parser->count++] = spec;
	return 0;
}

/* A group's modifiers go to each member, and into its name, so that the name tells the truth. */
static void add_levels(struct pmk_arena *arena, struct pmk_event_spec *spec, unsigned int levels)
{
	const char *separator = spec->levels || pmk_ends_with(spec->name, "/") ? "" : ":";

	levels &= ~spec->levels;
	if (levels)
		spec->name = pmk_arena_printf(
			arena, "%s%s%s%s%s", spec->name, separator, levels & PMK_USER ? "u" : "",
			levels & PMK_KERNEL ? "k" : "", levels & PMK_HYPERVISOR ? "h" : "");
	spec->levels |= levels;
}

static int take_group(struct parser *parser)
{
	int first = parser->count;
	unsigned int levels = 0;
	int error;

	do
		error = take_event(parser, parser->groups);
	while (!error && take(parser, ','));
	if (error)
		return error;
	if (!take(parser, '}'))
		return fail_here(parser, "a closing '}' is missing");
	parser->groups++;
	error = take_modifiers_after_colon(parser, &levels);
	for (int i = first; i < parser->count; i++)
		add_levels(parser->arena, &parser->specs[i], levels);
	return error;
}

int pmk_parse_events(struct pmk_arena *arena, const char *list, struct pmk_event_spec **specs)
{
	struct parser parser = { .arena = arena, .list = list, .cursor = list };
	int error;

	if (strnlen(list, PMK_MAX_EVENT_LIST_BYTES + 1) > PMK_MAX_EVENT_LIST_BYTES)
		return pmk_fail(EINVAL, "the event list is longer than the limit of %d bytes",
				PMK_MAX_EVENT_LIST_BYTES);
	do
		error = take(&parser, '{') ? take_group(&parser) : take_event(&parser, -1);
	while (!error && take(&parser, ','));
	if (!error && *parser.cursor)
		error = fail_here(&parser, "a ',' is missing");
	if (arena->failed)
		return pmk_out_of_memory();
	*specs = parser.specs;
	return error ? error : parser.count;
}
