/* SPDX-License-Identifier: MIT */
/* A hash table from names to pointers, by open addressing. */
#include "base/names.h"

#include "base/error.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct pmk_name_slot {
	const char *name;
	void *item;
};

static uint32_t fnv1a(const char *name)
{
	uint32_t hash = 2166136261;

	for (; *name; name++)
		hash = (hash ^ (unsigned char)*name) * 16777619;
	return hash;
}

/* The name's slot, or the empty one where it belongs. */
static struct pmk_name_slot *slot_of(const struct pmk_names *names, const char *name)
{
	for (size_t i = fnv1a(name);; i++) {
		struct pmk_name_slot *slot = &names->slots[i & (names->capacity - 1)];

		if (!slot->name || strcmp(slot->name, name) == 0)
			return slot;
	}
}

void *pmk_names_find(const struct pmk_names *names, const char *name)
{
	return names->count ? slot_of(names, name)->item : NULL;
}

static int double_capacity(struct pmk_names *names)
{
	struct pmk_names larger = { .capacity = names->capacity ? 2 * names->capacity : 16,
				    .count = names->count };

	larger.slots = calloc(larger.capacity, sizeof(*larger.slots));
	if (!larger.slots)
		return pmk_out_of_memory();
	for (size_t i = 0; i < names->capacity; i++)
		if (names->slots[i].name)
			*slot_of(&larger, names->slots[i].name) = names->slots[i];
	free(names->slots);
	*names = larger;
	return 0;
}

int pmk_names_add(struct pmk_names *names, const char *name, void *item)
{
	int error = 2 * names->count >= names->capacity ? double_capacity(names) : 0;

	if (error)
		return error;
	*slot_of(names, name) = (struct pmk_name_slot){ name, item };
	names->count++;
	return 0;
}

void pmk_names_free(struct pmk_names *names)
{
	free(names->slots);
	*names = (struct pmk_names){ 0 };
}
