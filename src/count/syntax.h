/* SPDX-License-Identifier: MIT */
/* Event lists as perf users write them: "cycles:u,{r11,pmu/event=0x8,long/}:k". */
#ifndef PMUKIT_COUNT_SYNTAX_H
#define PMUKIT_COUNT_SYNTAX_H

#include "base/arena.h"

#include <stdint.h>

enum {
	PMK_MAX_EVENT_LIST_BYTES = 65536
};

/* "event=0x8", or a bare word: a flag such as "long", or the name of an event. */
struct pmk_term {
	const char *key;
	const char *value; /* NULL for a bare word */
};

struct pmk_terms {
	size_t count;
	struct pmk_term *list;
};

struct pmk_event_spec {
	const char *name;      /* what to call it in results */
	const char *qualifier; /* the word before the slashes: a PMU, a core or an event; or NULL */
	struct pmk_terms terms;
	unsigned int levels; /* enum pmk_level; 0 if it has no modifier */
	int group;	     /* the same for the events of one pair of braces; else -1 */
};

/* Returns the number of events, at least 1, or -EINVAL with a message that gives the position. */
int pmk_parse_events(struct pmk_arena *arena, const char *list, struct pmk_event_spec **specs);

/* The text between the slashes, which is also how sysfs describes an event. */
int pmk_parse_terms(struct pmk_arena *arena, const char *text, struct pmk_terms *terms);

#endif
