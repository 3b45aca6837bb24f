/* SPDX-License-Identifier: MIT */
/* Finding the files that a profile names, and only those that really ran. */
#ifndef PMUKIT_PROFILE_SEARCH_H
#define PMUKIT_PROFILE_SEARCH_H

#include "profile/binary.h"

/* Sets the binary's `elf`, `path` and `root`, or warns. */
void pmk_find_program(struct pmk_profile *profile, const struct pmk_module *module,
		      struct pmk_binary *binary);

/* By build id or by .gnu_debuglink; NULL if there is none. */
Elf *pmk_find_debug_file(struct pmk_profile *profile, const struct pmk_module *module,
			 const struct pmk_binary *binary);

/* These warn if they give NULL. */
FILE *pmk_find_jit_map(struct pmk_profile *profile, const struct pmk_module *module);
FILE *pmk_find_kallsyms(struct pmk_profile *profile, const struct pmk_module *module);

#endif
