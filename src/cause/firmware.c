/* SPDX-License-Identifier: MIT */
/* What firmware told the kernel of the PMU. */
#include "cause/firmware.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

#define PMUV3_COMPATIBLE "arm,armv8-pmuv3"

static bool is_enabled(const char *node)
{
	char buffer[32];
	const char *status = pmk_read_text(buffer, sizeof(buffer), "%s/status", node);

	return !status || strcmp(status, "okay") == 0 || strcmp(status, "ok") == 0;
}

static void read_node(struct pmk_firmware *firmware, const char *node)
{
	char list[256];
	ssize_t size = pmk_read_bytes(list, sizeof(list), "%s/compatible", node);
	enum pmk_node_state state = is_enabled(node) ? PMK_NODE_ENABLED : PMK_NODE_DISABLED;

	/* Power-management units are "pmu" too, but have registers; the DSU's PMU serves no core.
	 */
	if (size <= 0 || !strstr(list, "pmu") || strstr(list, "dsu") ||
	    pmk_path_exists("%s/reg", node) || state <= firmware->pmu_node)
		return;
	firmware->pmu_node = state;
	firmware->names_pmuv3 = memmem(list, size + 1, PMUV3_COMPATIBLE, sizeof(PMUV3_COMPATIBLE));
	snprintf(firmware->compatible, sizeof(firmware->compatible), "%.63s", list);
}

/* PMU nodes stand at the top of the tree, or one level down, in a bus or in /cpus. */
static void find_node(struct pmk_firmware *firmware, const char *tree)
{
	struct pmk_arena arena = { 0 };
	char **names, **children;
	size_t count = pmk_list_directory(&arena, &names, "%s", tree);

	for (size_t i = 0; i < count; i++) {
		const char *node = pmk_arena_printf(&arena, "%s/%s", tree, names[i]);

		if (strstr(names[i], "pmu"))
			read_node(firmware, node);
		for (size_t j = pmk_list_directory(&arena, &children, "%s", node); j--;)
			if (strstr(children[j], "pmu"))
				read_node(firmware,
					  pmk_arena_printf(&arena, "%s/%s", node, children[j]));
	}
	pmk_arena_free(&arena);
}

struct pmk_firmware pmk_firmware_read(const struct pmk_machine *machine)
{
	struct pmk_firmware firmware = { .lists_pmus = machine->pmu_count > 0 };
	const char *root = machine->root;
	char tree[PATH_MAX];

	if (!machine->is_arm)
		return firmware;
	snprintf(tree, sizeof(tree), "%s/sys/firmware/devicetree/base", root);
	if (pmk_path_exists("%s/sys/firmware/acpi", root)) {
		firmware.kind = PMK_FIRMWARE_ARM_ACPI;
	} else if (pmk_path_exists("%s", tree)) {
		firmware.kind = PMK_FIRMWARE_DEVICE_TREE;
		find_node(&firmware, tree);
	}
	firmware.has_driver = pmk_path_exists("%s/sys/bus/platform/drivers/armv8-pmu", root) ||
			      (!firmware.names_pmuv3 &&
			       pmk_path_exists("%s/sys/bus/platform/drivers/armv7-pmu", root));
	return firmware;
}
