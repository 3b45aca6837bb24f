/* SPDX-License-Identifier: MIT */
/* Arranging a scope's metrics as a tree, and finding the bottleneck in it. */
#ifndef PMUKIT_METRIC_TOPDOWN_H
#define PMUKIT_METRIC_TOPDOWN_H

#include "metric/book.h"

#include <pmukit/metric.h>

/* Adds the book's tree to the scope. With `shares`, it is of that core type's values. */
void pmk_topdown_add(struct pmk_scope *scope, struct pmk_arena *arena, const struct pmk_book *book,
		     bool shares);

#endif
