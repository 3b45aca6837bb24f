/* SPDX-License-Identifier: MIT */
/* The forms of `pmukit report`. Each returns 0 or a negative errno; its caller checks the stream.
 */
#ifndef PMUKIT_CLI_REPORT_H
#define PMUKIT_CLI_REPORT_H

#include "base/json.h"
#include "profile/rows.h"

struct cli_report {
	struct pmk_profile profile;
	struct pmk_profile_event **events; /* those to show; at least one */
	size_t event_count;
	unsigned int columns; /* enum pmk_column */
	bool by_inclusive;
	bool with_callers;
	bool with_lines;
	const char *symbol; /* a part of the names to show, or NULL */
	uint64_t top;	    /* rows in a table; 0 for all */
	FILE *stream;
};

int cli_report_table(const struct cli_report *report);
int cli_report_json(const struct cli_report *report);
int cli_report_folded(const struct cli_report *report);
int cli_report_pprof(const struct cli_report *report);
int cli_report_html(const struct cli_report *report);

/* The parts of the JSON document, which the HTML page holds too: its start, and an event's members.
 */
void cli_report_json_head(const struct cli_report *report, struct pmk_json *json);
void cli_report_json_event(const struct cli_report *report, struct pmk_json *json,
			   const struct pmk_profile_event *event);

#endif
