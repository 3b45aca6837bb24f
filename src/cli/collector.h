/* SPDX-License-Identifier: MIT */
/* Gathers the regions that the processes of a command report as they exit. */
#ifndef PMUKIT_CLI_COLLECTOR_H
#define PMUKIT_CLI_COLLECTOR_H

#include <pmukit/result.h>

/* Names a new in-memory file in the environment. Returns its descriptor, or -1 if there is none. */
int cli_collector_open(void);

/* Adds what was reported to the result, if that is not NULL, and closes the file. */
void cli_collector_close(int fd, struct pmk_result *result);

#endif
