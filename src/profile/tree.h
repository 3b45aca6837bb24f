/* SPDX-License-Identifier: MIT */
/* One event's stacks as a tree of functions, under the names of the threads: a flame graph. */
#ifndef PMUKIT_PROFILE_TREE_H
#define PMUKIT_PROFILE_TREE_H

#include "profile/profile.h"

struct pmk_node {
	struct pmk_tally self;
	struct pmk_tally inclusive;
	size_t number; /* from 1, and above its parent's */
	struct pmk_node_key {
		struct pmk_node *parent;	     /* NULL in a root */
		const char *thread_name;	     /* in a root only */
		const struct pmk_function *function; /* in the others */
	} key;
};

/* Fills an empty pool with nodes. The frames must have their names. */
void pmk_tree_grow(struct pmk_pool *nodes, const struct pmk_profile *profile,
		   const struct pmk_profile_event *event);

#endif
