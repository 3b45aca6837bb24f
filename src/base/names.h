/* SPDX-License-Identifier: MIT */
/* A hash table from names to pointers. It keeps the callers' strings, and does not copy them. */
#ifndef PMUKIT_BASE_NAMES_H
#define PMUKIT_BASE_NAMES_H

#include <stddef.h>

/* Ready for use when zeroed. */
struct pmk_names {
	struct pmk_name_slot *slots;
	size_t capacity;
	size_t count;
};

/* NULL if absent. It does not allocate. */
void *pmk_names_find(const struct pmk_names *names, const char *name);

/* The name must be absent. */
int pmk_names_add(struct pmk_names *names, const char *name, void *item);

void pmk_names_free(struct pmk_names *names);

#endif
