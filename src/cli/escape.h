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

/* The same for tasks that run already. One has escaped if it outlives an event of its own. */
struct cli_watch {
	size_t count;
	struct cli_watched *tasks;
};

/* A task that cannot be watched is left out. */
void cli_watch_open(struct cli_watch *watch, const pid_t *ids, size_t count);
void cli_watch_close(struct cli_watch *watch);

/* Call it often: an escape shows only while its task lives. */
void cli_watch_look(struct cli_watch *watch);
void cli_watch_mark(const struct cli_watch *watch, struct pmk_result *result,
		    const pmk_counters *counters);

#endif
