/* SPDX-License-Identifier: MIT */
/* One measurement: open the events, run or watch the target, and give the result. */
#ifndef PMUKIT_CLI_MEASURE_H
#define PMUKIT_CLI_MEASURE_H

#include <pmukit/pmukit.h>

struct cli_measurement {
	const char *events;
	/* With no pid and no CPUs the command is the target; otherwise it only sets the time. */
	struct pmk_options options;
	char *const *command; /* NULL: until a signal, or the end of the watched tasks */
	bool is_quiet;	      /* the command reads and writes /dev/null */
	bool in_passes;	      /* rerun the command, in place of multiplexing */

	/* Optional. An error from it ends the intervals, and is the measurement's. */
	uint64_t interval_ns;
	int (*on_interval)(void *context, struct pmk_result *interval, uint64_t end_ns);
	void *context;
	/*
	 * Open the events again after an interval in which CPUs changed or a cgroup was made. A
	 * cgroup may then be missing at first, and the result starts at the last opening.
	 */
	bool renews;
};

/* Of the command's last run. Set also on failure: a command that cannot run exits 126 or 127. */
struct cli_ending {
	int wait_status;
	uint64_t user_ns, system_ns;
	unsigned int passes;
};

static inline bool cli_counts_command(const struct cli_measurement *measurement)
{
	return measurement->options.target != PMK_TARGET_CPUS && !measurement->options.pid_count;
}

/* cli_take_over_process() comes first. The result has the command's regions. */
int cli_measure(const struct cli_measurement *measurement, struct pmk_result **result,
		struct cli_ending *ending);

#endif
