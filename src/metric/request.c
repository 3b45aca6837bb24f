/* SPDX-License-Identifier: MIT */
/* Reading a list of metrics. */
#include "metric/request.h"

#include "base/error.h"
#include "base/text.h"
#include "metric/formula.h"

#include <pmukit/pmukit.h>

#include <stdio.h>
#include <string.h>

enum {
	MOST_WORDS = 1024
};

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

/* A comma inside parentheses belongs to min() or max(). */
static size_t word_length(const char *text)
{
	size_t length = 0;

	for (int depth = 0; text[length] && (text[length] != ',' || depth > 0); length++)
		depth += (text[length] == '(') - (text[length] == ')');
	return length;
}

static int take_filter(struct pmk_metric_request *request, char *name)
{
	char *filter = strchr(name, ':');

	if (!filter)
		return 0;
	*filter++ = '\0';
	pmk_lower_case(filter);
	if (!*filter || filter[strspn(filter, "ukh")] || strlen(filter) >= sizeof(request->filter))
		return pmk_fail(EINVAL, "metric '%s': the filters are u, k and h", name);
	if (*request->filter && strcmp(request->filter, filter) != 0)
		return pmk_fail(EINVAL, "metric '%s': one filter holds for all the metrics", name);
	snprintf(request->filter, sizeof(request->filter), "%s", filter);
	return 0;
}

static int read_word(struct pmk_metric_request *request, char *text, struct pmk_metric_word *word)
{
	char *equals = strchr(text, '=');
	struct pmk_formula formula;
	char *name;

	if (equals)
		*equals = '\0';
	name = pmk_trim(text);
	if (take_filter(request, name))
		return -EINVAL;
	if (!*name || name[strspn(name, NAME_CHARACTERS)] || strlen(name) >= PMK_FORMULA_NAME_SIZE)
		return pmk_fail(EINVAL,
				"'%.80s' is not a metric's name; give a formula as NAME=FORMULA",
				name);
	*word = (struct pmk_metric_word){ name, equals ? pmk_trim(equals + 1) : NULL };
	if (word->formula && pmk_formula_parse(&formula, word->formula, NULL, NULL))
		return pmk_fail(EINVAL, "metric '%s': formula '%.80s': %s", name, word->formula,
				pmk_error());
	return 0;
}

int pmk_metric_request_parse(struct pmk_metric_request *request, struct pmk_arena *arena,
			     const char *text)
{
	for (size_t length; *(text += strspn(text, ", \t\r\n")); text += length) {
		struct pmk_metric_word *words =
			pmk_arena_grow(arena, request->words, request->count, sizeof(*words));
		char *word;
		int error;

		length = word_length(text);
		word = pmk_arena_printf(arena, "%.*s", (int)length, text);
		if (!words || arena->failed)
			return pmk_out_of_memory();
		if (request->count == MOST_WORDS)
			return pmk_fail(E2BIG, "more than %d metrics", MOST_WORDS);
		request->words = words;
		error = read_word(request, word, &words[request->count]);
		if (error)
			return error;
		request->count++;
	}
	return request->count ? 0 : pmk_fail(EINVAL, "the list of metrics is empty");
}
