/* SPDX-License-Identifier: MIT */
/* Events, resolved for one machine: what to ask of each PMU, or why nothing can be. */
#ifndef PMUKIT_COUNT_EVENT_H
#define PMUKIT_COUNT_EVENT_H

#include "count/syntax.h"
#include "machine/machine.h"
#include "result/verdict.h"

enum pmk_source {
	PMK_SOURCE_CORES,  /* has one encoding for each cluster of the machine */
	PMK_SOURCE_KERNEL, /* one encoding: a software event, or a PMU that follows the target */
	PMK_SOURCE_SHARED, /* one for each PMU with a cpumask; counts the machine, not the target */
};

struct pmk_encoding {
	struct pmk_verdict absent; /* exact if there is something to open */
	const struct pmk_pmu *pmu; /* NULL for a software event */
	uint32_t type;
	uint64_t config[PMK_CONFIG_WORDS];
	const char *real_name; /* of the event behind an alias or a number */
	const char *caveat;    /* how that differs from what was asked; or NULL */
};

/* What leaving the kernel's activity out does to an event. */
enum pmk_filtering {
	PMK_FILTER_APPLIES,
	PMK_FILTER_IGNORED,	/* the clocks tick at every level */
	PMK_FILTER_KERNEL_ONLY, /* it happens only in the kernel, so nothing would be left */
};

/* Times that no counter keeps. They are absent, until `pmukit stat` fills them in. */
enum pmk_timing {
	PMK_TIMING_NONE,
	PMK_TIMING_ELAPSED,
	PMK_TIMING_USER,
	PMK_TIMING_SYSTEM,
};

struct pmk_event {
	const char *name;
	int group;
	enum pmk_source source;
	enum pmk_filtering filtering;
	enum pmk_timing timing;
	unsigned int levels;
	bool levels_chosen; /* by the user: no others will do */
	bool is_cycles;
	bool is_instructions;
	double scale;
	const char *unit;
	const char *note;
	struct pmk_verdict verdict; /* what is wrong with it before it has counted anything */
	size_t encoding_count;
	struct pmk_encoding *encodings;
};

static inline bool pmk_encoding_counts(const struct pmk_encoding *encoding)
{
	return encoding->absent.status == PMK_EXACT;
}

/*
 * Parses a list and encodes its events. `levels` is for those without a modifier; 0 means all.
 * Returns the number of events, or a negative errno with a message.
 */
int pmk_resolve_events(struct pmk_arena *arena, const struct pmk_machine *machine, const char *list,
		       unsigned int levels, struct pmk_event **events);

void pmk_event_add_note(struct pmk_arena *arena, struct pmk_event *event, const char *note);

/* The real events behind a CPU event's name, as "A or B" if core types differ; NULL if none. */
const char *pmk_event_real_names(struct pmk_arena *arena, const struct pmk_event *event);

/* Why nothing at all counts the event; exact if something does. */
struct pmk_verdict pmk_event_absence(const struct pmk_event *event);

#endif
