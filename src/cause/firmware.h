/* SPDX-License-Identifier: MIT */
/* What firmware told the kernel of the PMU, as far as any user can see it in sysfs. */
#ifndef PMUKIT_CAUSE_FIRMWARE_H
#define PMUKIT_CAUSE_FIRMWARE_H

#include "machine/machine.h"

enum pmk_firmware_kind {
	PMK_FIRMWARE_OTHER,
	PMK_FIRMWARE_DEVICE_TREE,
	PMK_FIRMWARE_ARM_ACPI
};

/* Of several nodes, the one that got furthest. */
enum pmk_node_state {
	PMK_NODE_MISSING,
	PMK_NODE_DISABLED,
	PMK_NODE_ENABLED
};

struct pmk_firmware {
	enum pmk_firmware_kind kind;
	bool lists_pmus; /* sysfs shows at least the software PMU */
	enum pmk_node_state pmu_node;
	char compatible[64]; /* the node's first */
	bool names_pmuv3;    /* among its compatibles is the one that every PMUv3 driver knows */
	bool has_driver;     /* the kernel has a driver for CPU PMUs */
};

struct pmk_firmware pmk_firmware_read(const struct pmk_machine *machine);

#endif
