/* SPDX-License-Identifier: MIT */
/* One event's stacks as a tree of functions. */
#include "profile/tree.h"

static struct pmk_node *pass_through(struct pmk_pool *nodes, struct pmk_node_key key,
				     struct pmk_tally tally)
{
	struct pmk_node *node = PMK_POOL_GET(nodes, struct pmk_node, key, &key, sizeof(key));

	if (!node->number)
		node->number = nodes->count;
	pmk_tally_add(&node->inclusive, tally);
	return node;
}

static void add_stack(struct pmk_pool *nodes, const struct pmk_stack *stack)
{
	struct pmk_node_key key = { .thread_name = stack->key.thread->name };
	struct pmk_node *node = pass_through(nodes, key, stack->tally);

	for (size_t i = stack->depth; i--;) {
		for (size_t j = stack->locations[i]->frame_count; j--;) {
			key = (struct pmk_node_key){ node, NULL,
						     stack->locations[i]->frames[j].function };
			node = pass_through(nodes, key, stack->tally);
		}
	}
	pmk_tally_add(&node->self, stack->tally);
}

void pmk_tree_grow(struct pmk_pool *nodes, const struct pmk_profile *profile,
		   const struct pmk_profile_event *event)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct pmk_stack *stack = profile->stacks.items[i];

		if (stack->key.event == event)
			add_stack(nodes, stack);
	}
}
