/* SPDX-License-Identifier: MIT */
/* The command line of `pmukit record`. */
#ifndef PMUKIT_CLI_RECORD_OPTIONS_H
#define PMUKIT_CLI_RECORD_OPTIONS_H

#include "base/arena.h"

#include <pmukit/sample.h>

struct cli_record_options {
	struct pmk_arena arena;
	const char *events; /* NULL if none was named */
	struct pmk_options target;
	struct pmk_sampling sampling;
	char **command; /* or NULL */
	bool samples_command;
	const char *output_path;
	bool is_strict;
	bool is_quiet;
};

/* Free the arena also after a failure. */
int cli_record_parse(int argc, char **argv, struct cli_record_options *options);

#endif
