/* SPDX-License-Identifier: MIT */
/* What the readers of event files share: checking one entry, and saying where it is. */
#ifndef PMUKIT_ANALYSIS_EVENT_ENTRY_H
#define PMUKIT_ANALYSIS_EVENT_ENTRY_H

#include "base/arena.h"
#include "metric/additions.h"

#include <jansson.h>

struct loading {
	struct pmk_additions additions;
	struct pmk_arena arena;
	const char *path;
	char place[128]; /* in the document, such as "events[3]" */
};

int refuse_entry(const struct loading *loading, const char *problem);

/* A copy that outlives the document; empty if the key is absent or no string. */
const char *text_at(struct loading *loading, const json_t *object, const char *key);

/* The code is a JSON number, or a string that holds one. */
int add_event(struct loading *loading, const char *name, const json_t *code,
	      const char *description);

/* Its unit is read from a phrase such as "percent of slots". */
int add_metric(struct loading *loading, struct pmk_added_metric metric, const char *unit);

/* Both kinds of Arm's files. */
int read_arm_document(struct loading *loading, json_t *document);

/* A file of perf's, or every file of a directory. */
int read_perf_document(struct loading *loading, json_t *document);
int read_perf_directory(struct loading *loading);

#endif
