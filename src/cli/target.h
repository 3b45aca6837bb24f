/* SPDX-License-Identifier: MIT */
/* The options that name what to measure: -a, -C, -G, -p and -t. */
#ifndef PMUKIT_CLI_TARGET_H
#define PMUKIT_CLI_TARGET_H

#include "base/arena.h"

#include <pmukit/pmukit.h>

/* Set the first two fields and zero the rest. */
struct cli_target {
	struct pmk_arena *arena;
	struct pmk_options *options;
	pid_t *ids;
	const char **cgroups;
	int letter; /* of the option that chose the target, or 0 */
};

int cli_take_target(struct cli_target *target, int letter, const char *argument);

/* For an option that may be repeated: "list,more", or `more` if `list` is NULL. */
const char *cli_joined(struct pmk_arena *arena, const char *list, const char *more);

#endif
