/* SPDX-License-Identifier: MIT */
/* Containers that grow with a profile. */
#include "profile/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	EXIT_TROUBLE = 2
};

struct pmk_pool_slot {
	uint32_t hash;
	uint32_t key_size;
	char *item;
};

void pmk_exit_out_of_memory(void)
{
	fputs("pmukit: out of memory\n", stderr);
	exit(EXIT_TROUBLE);
}

void *pmk_must(void *memory)
{
	if (!memory)
		pmk_exit_out_of_memory();
	return memory;
}

void *pmk_make_room(void *array, size_t count, size_t size)
{
	bool is_full = (count & (count - 1)) == 0; /* the capacity is the next power of two */

	return pmk_must(is_full ? reallocarray(array, count ? 2 * count : 1, size) : array);
}

void pmk_sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(array, count, size, compare);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 29;
}

static uint32_t hash_of(const unsigned char *key, size_t size)
{
	uint64_t hash = size, word;

	for (; size >= sizeof(word); key += sizeof(word), size -= sizeof(word)) {
		memcpy(&word, key, sizeof(word));
		hash = mix(hash, word);
	}
	for (word = 0; size; size--)
		word = word << 8 | *key++;
	return mix(hash, word) >> 32;
}

/* The key's slot, or the empty one where it belongs. */
static struct pmk_pool_slot *slot_of(const struct pmk_pool *pool, size_t key_offset,
				     const void *key, size_t size, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct pmk_pool_slot *slot = &pool->slots[i & (pool->slot_count - 1)];

		if (!slot->item || (slot->hash == hash && slot->key_size == size &&
				    memcmp(slot->item + key_offset, key, size) == 0))
			return slot;
	}
}

static void double_slots(struct pmk_pool *pool)
{
	size_t count = pool->slot_count ? 2 * pool->slot_count : 16;
	struct pmk_pool_slot *slots = pmk_must(calloc(count, sizeof(*slots)));

	for (size_t i = 0; i < pool->slot_count; i++) {
		size_t place = pool->slots[i].hash & (count - 1);

		if (!pool->slots[i].item)
			continue;
		while (slots[place].item)
			place = (place + 1) & (count - 1);
		slots[place] = pool->slots[i];
	}
	free(pool->slots);
	pool->slots = slots;
	pool->slot_count = count;
}

void *pmk_pool_get(struct pmk_pool *pool, size_t key_offset, const void *key, size_t key_size)
{
	uint32_t hash = hash_of(key, key_size);
	struct pmk_pool_slot *slot;

	if (2 * pool->count >= pool->slot_count)
		double_slots(pool);
	slot = slot_of(pool, key_offset, key, key_size, hash);
	if (!slot->item) {
		char *item = PMK_NEW(&pool->arena, char, key_offset + key_size + 1);

		memcpy(item + key_offset, key, key_size);
		*slot = (struct pmk_pool_slot){ hash, key_size, item };
		PMK_APPEND(pool->items, pool->count, item);
	}
	return slot->item;
}

void *pmk_pool_find(const struct pmk_pool *pool, size_t key_offset, const void *key,
		    size_t key_size)
{
	if (!pool->count)
		return NULL;
	return slot_of(pool, key_offset, key, key_size, hash_of(key, key_size))->item;
}

void pmk_pool_free(struct pmk_pool *pool)
{
	free(pool->items);
	free(pool->slots);
	pmk_arena_free(&pool->arena);
	*pool = (struct pmk_pool){ 0 };
}
