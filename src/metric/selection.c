/* SPDX-License-Identifier: MIT */
/* From the words of a request to the names of metrics. */
#include "metric/selection.h"

#include "base/error.h"
#include "base/text.h"
#include "catalog/words.h"

#include <string.h>

static void select_name(struct pmk_selection *selection, const char *name)
{
	const char **grown;

	for (size_t i = 0; i < selection->name_count; i++)
		if (pmk_same_name(selection->names[i], name))
			return;
	grown = pmk_arena_grow(&selection->arena, selection->names, selection->name_count,
			       sizeof(*grown));
	if (grown) {
		grown[selection->name_count++] = name;
		selection->names = grown;
	}
}

static bool is_named(const struct pmk_metric_definition *metric, const char *word)
{
	return pmk_same_name(metric->name, word) || pmk_listed(metric->groups, word) ||
	       pmk_same_name(word, "all");
}

static bool select_in_book(struct pmk_selection *selection, const struct pmk_book *book,
			   const char *word)
{
	const struct pmk_book_entry *exact = pmk_book_find(book, word);
	bool found = false;

	for (size_t i = 0; i < book->count; i++) {
		const struct pmk_book_entry *entry = &book->entries[i];

		if (exact ? entry == exact : is_named(&entry->definition, word)) {
			select_name(selection, entry->definition.name);
			found = true;
		}
	}
	return found;
}

static void select_tree(struct pmk_selection *selection, const struct pmk_book *book)
{
	struct pmk_book_node *nodes =
		pmk_arena_alloc(&selection->arena, book->count, sizeof(*nodes));
	size_t count = nodes ? pmk_book_tree(book, nodes) : 0;

	for (size_t i = 0; i < count; i++)
		select_name(selection, nodes[i].entry->definition.name);
	selection->has_topdown = true;
}

static bool some_core_has(const char *word)
{
	struct pmk_metric_definition metric;
	const struct pmk_core *core;

	for (unsigned int i = 0; (core = pmk_core_at(i)); i++)
		for (unsigned int j = 0; pmk_metric_at(pmk_metric_set_of(core, 0), j, &metric); j++)
			if (is_named(&metric, word))
				return true;
	return false;
}

static int refuse_unknown(const struct pmk_selection *selection, const char *word)
{
	struct pmk_suggestion suggestion = { .typed = word };
	char group[PMK_FORMULA_NAME_SIZE];

	pmk_suggestion_offer(&suggestion, "topdown");
	for (const struct pmk_book *book = selection->books;
	     book < selection->books + selection->book_count; book++) {
		for (size_t i = 0; i < book->count; i++) {
			const char *groups = book->entries[i].definition.groups;

			pmk_suggestion_offer(&suggestion, book->entries[i].definition.name);
			for (; *groups; groups = pmk_next_word(groups)) {
				snprintf(group, sizeof(group), "%.*s", (int)pmk_word_length(groups),
					 groups);
				pmk_suggestion_offer(&suggestion, group);
			}
		}
	}
	return pmk_fail_unknown("metric", &suggestion);
}

static int select_word(struct pmk_selection *selection, const char *word)
{
	bool is_tree = pmk_listed("topdown top-down", word), found = false;

	for (size_t i = 0; i < selection->book_count; i++) {
		if (is_tree || pmk_same_name(word, "all"))
			select_tree(selection, &selection->books[i]);
		found |= is_tree || select_in_book(selection, &selection->books[i], word);
	}
	if (found)
		return 0;
	if (!some_core_has(word))
		return refuse_unknown(selection, word);
	select_name(selection, word);
	return 0;
}

static int prepare_selected(const struct pmk_selection *selection, const struct pmk_book *book)
{
	int error = 0;

	for (size_t i = 0; i < selection->name_count && !error; i++) {
		struct pmk_book_entry *entry = pmk_book_find(book, selection->names[i]);

		error = entry ? pmk_book_prepare(book, entry) : 0;
	}
	return error;
}

int pmk_selection_open(struct pmk_selection *selection, const char *request,
		       const struct pmk_metric_core *cores, size_t core_count)
{
	struct pmk_arena *arena = &selection->arena;
	int error;

	*selection = (struct pmk_selection){ .book_count = core_count };
	selection->books = pmk_arena_alloc(arena, core_count, sizeof(*selection->books));
	if (!selection->books)
		return pmk_out_of_memory();
	error = pmk_metric_request_parse(&selection->request, arena, request);
	for (size_t i = 0; i < core_count && !error; i++)
		error = pmk_book_open(&selection->books[i], arena, &cores[i], &selection->request);
	for (size_t i = 0; i < selection->request.count && !error; i++)
		error = select_word(selection, selection->request.words[i].name);
	for (size_t i = 0; i < core_count && !error; i++)
		error = prepare_selected(selection, &selection->books[i]);
	return error ? error : pmk_arena_check(arena);
}

void pmk_selection_close(struct pmk_selection *selection)
{
	pmk_arena_free(&selection->arena);
}

/* Not by their texts: one text may name metrics, or a number of slots, that differ. */
static bool same_formula(const struct pmk_formula *a, const struct pmk_formula *b)
{
	bool same = a->step_count == b->step_count && a->input_count == b->input_count;

	for (size_t i = 0; same && i < a->step_count; i++)
		same = a->steps[i].operation == b->steps[i].operation &&
		       a->steps[i].operand == b->steps[i].operand;
	for (size_t i = 0; same && i < a->input_count; i++)
		same = pmk_same_name(a->inputs[i], b->inputs[i]);
	return same;
}

bool pmk_selection_is_uniform(const struct pmk_selection *selection, const char *name)
{
	const struct pmk_book_entry *first = pmk_book_find(&selection->books[0], name);

	for (size_t i = 1; i < selection->book_count; i++) {
		const struct pmk_book_entry *other = pmk_book_find(&selection->books[i], name);

		if (!first || !other || first->obstacle.status || other->obstacle.status ||
		    !same_formula(first->formula, other->formula))
			return false;
	}
	return true;
}
