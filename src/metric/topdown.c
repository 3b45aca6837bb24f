/* SPDX-License-Identifier: MIT */
/* The top-down method: follow the largest share down, for as long as the values allow. */
#include "metric/topdown.h"

#include "catalog/words.h"

#include <string.h>

/* In percent. A level's causes need not cover their parent, so the largest may explain little. */
#define WORTH_FOLLOWING 20
#define SURELY_LARGEST 50

struct tree {
	struct pmk_arena *arena;
	const struct pmk_book *book;
	size_t count;
	struct pmk_book_node *shape;
	struct pmk_topdown_node *nodes; /* in the order of `shape` */
};

static const struct pmk_metric *find_metric(const struct pmk_scope *scope, const char *name,
					    const char *core_type)
{
	for (size_t i = 0; i < scope->metric_count; i++) {
		const struct pmk_metric *metric = scope->metrics[i];

		if (!pmk_same_name(metric->name, name))
			continue;
		for (size_t j = 0; core_type && j < metric->core_type_count; j++)
			if (strcmp(metric->core_types[j]->core_type, core_type) == 0)
				return metric->core_types[j];
		return metric;
	}
	return NULL;
}

/* -1 if there is none, or if a child without a value might be larger. */
static int largest_child(const struct tree *tree, int parent)
{
	double most = parent < 0 ? 0 : WORTH_FOLLOWING;
	bool all_known = true;
	int largest = -1;

	for (size_t i = 0; i < tree->count; i++) {
		const struct pmk_metric *metric = tree->nodes[i].metric;

		if (tree->shape[i].parent != parent)
			continue;
		all_known &= pmk_status_has_value(metric->status);
		if (metric->value > most) {
			most = metric->value;
			largest = i;
		}
	}
	return all_known || most > SURELY_LARGEST ? largest : -1;
}

/* The words of a list that are not metrics of the book, with commas between. */
static const char *others_of(const struct tree *tree, const char *list)
{
	const char *joined = "";

	for (; *list; list = pmk_next_word(list)) {
		const char *word =
			pmk_arena_printf(tree->arena, "%.*s", (int)pmk_word_length(list), list);

		if (!pmk_book_find(tree->book, word))
			joined = pmk_arena_printf(tree->arena, "%s%s%s", joined, *joined ? "," : "",
						  word);
	}
	return joined;
}

static void find_bottleneck(const struct tree *tree, struct pmk_topdown *topdown)
{
	topdown->sample = topdown->see_also = "";
	for (int node = -1; (node = largest_child(tree, node)) >= 0;) {
		const struct pmk_metric_definition *definition =
			&tree->shape[node].entry->definition;

		tree->nodes[node].is_bottleneck = true;
		topdown->bottleneck = tree->nodes[node].metric;
		topdown->sample = others_of(tree, definition->sample);
		topdown->see_also = others_of(tree, definition->following);
	}
}

static int next_child(const struct tree *tree, int parent, int after)
{
	for (size_t i = after + 1; i < tree->count; i++)
		if (tree->shape[i].parent == parent)
			return i;
	return -1;
}

static void list_in_preorder(const struct tree *tree, struct pmk_topdown *topdown)
{
	int next = next_child(tree, -1, -1);

	while (next >= 0) {
		int node = next;

		topdown->nodes[topdown->node_count++] = &tree->nodes[node];
		for (next = next_child(tree, node, node); next < 0 && node >= 0;
		     node = tree->shape[node].parent)
			next = next_child(tree, tree->shape[node].parent, node);
	}
}

void pmk_topdown_add(struct pmk_scope *scope, struct pmk_arena *arena, const struct pmk_book *book,
		     bool shares)
{
	struct pmk_topdown **list =
		pmk_arena_grow(arena, scope->topdowns, scope->topdown_count, sizeof(void *));
	struct pmk_topdown *topdown = pmk_arena_alloc(arena, 1, sizeof(*topdown));
	struct tree tree = { arena, book,
			     .shape = pmk_arena_alloc(arena, book->count, sizeof(*tree.shape)) };

	if (!list || !topdown || !tree.shape)
		return;
	tree.count = pmk_book_tree(book, tree.shape);
	tree.nodes = pmk_arena_alloc(arena, tree.count, sizeof(*tree.nodes));
	topdown->nodes = pmk_arena_alloc(arena, tree.count, sizeof(void *));
	if (!tree.nodes || !topdown->nodes)
		return;
	for (size_t i = 0; i < tree.count; i++) {
		int parent = tree.shape[i].parent;

		tree.nodes[i].depth = parent < 0 ? 0 : tree.nodes[parent].depth + 1;
		tree.nodes[i].metric = find_metric(scope, tree.shape[i].entry->definition.name,
						   shares ? book->core.name : NULL);
		if (!tree.nodes[i].metric)
			return;
	}
	topdown->core_type = shares || !book->core.one_of_several
				     ? pmk_arena_copy(arena, book->core.name)
				     : NULL;
	topdown->is_stall_breakdown = !pmk_listed(book->roots, "retiring");
	find_bottleneck(&tree, topdown);
	list_in_preorder(&tree, topdown);
	list[scope->topdown_count++] = topdown;
	scope->topdowns = list;
}
