/* SPDX-License-Identifier: MIT */
/* Containers that grow with a profile. Out of memory, they end the command with a message. */
#ifndef PMUKIT_PROFILE_POOL_H
#define PMUKIT_PROFILE_POOL_H

#include "base/arena.h"

#include <stdint.h>

__attribute__((noreturn)) void pmk_exit_out_of_memory(void);

/* Gives its argument, unless that is NULL. */
void *pmk_must(void *memory) __attribute__((returns_nonnull));

/* Zeroed room in an arena. */
#define PMK_NEW(arena, type, count) ((type *)pmk_must(pmk_arena_alloc(arena, count, sizeof(type))))

/* Adds an item to an array that starts as NULL and ends with free(). */
#define PMK_APPEND(array, count, ...)                                                \
	do {                                                                         \
		(array) = pmk_make_room(array, count, sizeof(__typeof__(*(array)))); \
		(array)[count] = __VA_ARGS__;                                        \
		(count)++;                                                           \
	} while (0)

void *pmk_make_room(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* qsort(), but an empty array may be NULL. */
void pmk_sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *));

static inline int pmk_order(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

/* How many items of a sorted array begin with a uint64_t that is at most `limit`. */
static inline size_t pmk_count_up_to(const void *array, size_t count, size_t size, uint64_t limit)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (*(const uint64_t *)((const char *)array + middle * size) <= limit)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* One item for each distinct key. Items never move. Ready for use when zeroed. */
struct pmk_pool {
	void **items; /* oldest first */
	size_t count;
	struct pmk_pool_slot *slots;
	size_t slot_count;
	struct pmk_arena arena;
};

/*
 * The item with this key. A new one is `key_offset` zero bytes, then the key, then a NUL: so an
 * item is a structure that ends with its key. A key must have no padding.
 */
void *pmk_pool_get(struct pmk_pool *pool, size_t key_offset, const void *key, size_t key_size)
	__attribute__((returns_nonnull));
#define PMK_POOL_GET(pool, type, field, key, size) \
	((type *)pmk_pool_get(pool, offsetof(type, field), key, size))

/* NULL if there is none. */
void *pmk_pool_find(const struct pmk_pool *pool, size_t key_offset, const void *key,
		    size_t key_size);

void pmk_pool_free(struct pmk_pool *pool);

#endif
