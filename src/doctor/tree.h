/* SPDX-License-Identifier: MIT */
/* A device tree, with only those properties that bear on the PMU. */
#ifndef PMUKIT_DOCTOR_TREE_H
#define PMUKIT_DOCTOR_TREE_H

#include "base/arena.h"

#include <stdint.h>

enum {
	PMK_MAX_TREE_BYTES = 16 << 20,
	PMK_MAX_TREE_NODES = 100000,
	PMK_MAX_TREE_DEPTH = 64,
};

/* No other property is read, so none that names a machine or its owner can reach a snapshot. */
enum pmk_dt_key {
	PMK_DT_COMPATIBLE,
	PMK_DT_STATUS,
	PMK_DT_DEVICE_TYPE,
	PMK_DT_REG,
	PMK_DT_PHANDLE,
	PMK_DT_LINUX_PHANDLE,
	PMK_DT_INTERRUPTS,
	PMK_DT_INTERRUPTS_EXTENDED,
	PMK_DT_INTERRUPT_PARENT,
	PMK_DT_INTERRUPT_CELLS,
	PMK_DT_INTERRUPT_AFFINITY,
	PMK_DT_AFFINITY,
	PMK_DT_KEYS
};

extern const char *const pmk_dt_key_names[PMK_DT_KEYS];

struct pmk_dt_value {
	const char *bytes; /* NULL if the property is absent; a NUL follows the last */
	size_t size;
};

struct pmk_dt_node {
	const char *name;
	const struct pmk_dt_node *parent;
	struct pmk_dt_value values[PMK_DT_KEYS];
};

/* Empty when zeroed. */
struct pmk_dt {
	size_t node_count;
	struct pmk_dt_node **nodes; /* the root first, and each node before its children */
	struct pmk_dt_node **by_phandle;
};

/* Each fails with a message that names the file. All memory is the arena's. */
int pmk_dt_parse(struct pmk_arena *arena, struct pmk_dt *tree, const void *blob, size_t size,
		 const char *name);
int pmk_dt_read_blob(struct pmk_arena *arena, struct pmk_dt *tree, const char *path);
/* The kernel's view, /sys/firmware/devicetree/base, which has its overlays and needs no root. */
int pmk_dt_read_directory(struct pmk_arena *arena, struct pmk_dt *tree, const char *path);

/* NULL if no node has the phandle. */
const struct pmk_dt_node *pmk_dt_find(const struct pmk_dt *tree, uint32_t phandle);

const char *pmk_dt_path(struct pmk_arena *arena, const struct pmk_dt_node *node);

/* Whether any string of the node's `compatible` contains the text. */
bool pmk_dt_compatible_has(const struct pmk_dt_node *node, const char *text);

static inline size_t pmk_dt_cell_count(const struct pmk_dt_node *node, enum pmk_dt_key key)
{
	return node->values[key].size / sizeof(uint32_t);
}

/* 0 past the property's end. */
uint32_t pmk_dt_cell(const struct pmk_dt_node *node, enum pmk_dt_key key, size_t index);

#endif
