/* SPDX-License-Identifier: MIT */
/*
 * A command that escapes its counters. The kernel ends a task's events, with no error, when it runs
 * a program that gains privilege or that its user may not read.
 */
#ifndef PMUKIT_CLI_ESCAPE_H
#define PMUKIT_CLI_ESCAPE_H

#include "count/counters.h"

/* Call before the command's exec. Returns a descriptor, or a negative number if there is none. */
int cli_witness_open(pid_t command);

/*
 * Marks what the command's escape spoils. `user_ns` is the user time that the result should cover,
 * which shows the escape of a later program; 0 if that is not known.
 */
void cli_mark_escape(struct pmk_result *result, const pmk_counters *counters, int witness,
		     uint64_t user_ns);

#endif
