/* SPDX-License-Identifier: MIT */
/* Events and formulas from Arm's and perf's JSON files, for a new core or for fuller text. */
#ifndef PMUKIT_ANALYSIS_EVENT_FILE_H
#define PMUKIT_ANALYSIS_EVENT_FILE_H

/*
 * Loads "[CORE=]PATH" for the rest of the process. PATH is a file of Arm's event data or
 * telemetry specifications, or a file or directory of perf's. perf's name no core: without CORE
 * they hold for every one. A formula that only perf can compute is left out, with a warning.
 */
int load_event_file(const char *argument);

#endif
