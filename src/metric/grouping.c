/* SPDX-License-Identifier: MIT */
/*
 * Packing metrics' events into groups. A ratio is only as good as its events were counted at the
 * same time, and every further group lowers the time that each one is on the counters.
 */
#include "metric/selection.h"

#include "base/error.h"
#include "base/util.h"
#include "catalog/aliases.h"
#include "catalog/words.h"
#include "metric/additions.h"
#include "metric/spelling.h"

#include <pmukit/pmu.h>

#include <string.h>

enum {
	MOST_MEMBERS = PMK_MAX_EVENT_COUNTERS + 1
};

struct member {
	struct pmk_spelling spelling;
	int code;
};

struct group {
	const struct pmk_book *book; /* NULL if it counts on every core type */
	size_t count;
	struct member members[MOST_MEMBERS];
};

struct packing {
	struct pmk_selection *selection;
	enum pmk_event_reader reader;
	const char *filter;
	size_t count;
	struct group *groups;
};

static bool has_member(const struct group *group, const struct member *wanted)
{
	for (const struct member *member = group->members; member < group->members + group->count;
	     member++)
		if (strcmp(member->spelling.filter, wanted->spelling.filter) == 0 &&
		    (wanted->code >= 0
			     ? member->code == wanted->code
			     : pmk_same_name(member->spelling.name, wanted->spelling.name)))
			return true;
	return false;
}

static bool fits(const struct packing *packing, const struct group *group)
{
	const struct pmk_selection *selection = packing->selection;
	unsigned int needed = 0;
	bool has_cycles = false;

	for (size_t i = 0; i < group->count; i++) {
		has_cycles |= group->members[i].code == PMK_EVENT_CPU_CYCLES;
		needed += !pmk_is_software_name(group->members[i].spelling.name);
	}
	for (size_t i = 0; i < selection->book_count; i++) {
		const struct pmk_metric_core *core = &selection->books[i].core;

		if ((!group->book || group->book == &selection->books[i]) &&
		    needed - (has_cycles && !core->lacks_cycle_counter) > core->counters)
			return false;
	}
	return true;
}

static bool join(const struct packing *packing, struct group *group, const struct group *wanted)
{
	for (size_t i = 0; i < wanted->count; i++) {
		if (has_member(group, &wanted->members[i]))
			continue;
		if (group->count == MOST_MEMBERS)
			return false;
		group->members[group->count++] = wanted->members[i];
	}
	return fits(packing, group);
}

/* Into the group that it adds least to, or a new one. */
static void place(struct packing *packing, const struct group *wanted)
{
	struct group *best = NULL, *grown;
	size_t least = SIZE_MAX;

	for (size_t i = 0; i < packing->count; i++) {
		struct group trial = packing->groups[i];

		if (trial.book == wanted->book && join(packing, &trial, wanted) &&
		    trial.count - packing->groups[i].count < least) {
			best = &packing->groups[i];
			least = trial.count - best->count;
		}
	}
	if (best) {
		join(packing, best, wanted);
		return;
	}
	grown = pmk_arena_grow(&packing->selection->arena, packing->groups, packing->count,
			       sizeof(*grown));
	if (grown) {
		grown[packing->count++] = *wanted;
		packing->groups = grown;
	}
}

static bool goes_by_number(const struct packing *packing, const struct pmk_book *book,
			   const char *name)
{
	if (packing->reader == PMK_FOR_PERF)
		return !pmk_is_alias(name);
	return packing->reader == PMK_FOR_REGIONS && pmk_added_event(book->core.midr, name);
}

static void place_metric(struct packing *packing, const struct pmk_book *book, const char *name,
			 bool everywhere)
{
	const struct pmk_book_entry *entry = pmk_book_find(book, name);
	struct group wanted = { .book = everywhere ? NULL : book }, single = wanted;

	if (!entry || entry->obstacle.status)
		return;
	for (size_t i = 0; i < entry->formula->input_count; i++) {
		struct member member;

		if (pmk_same_name(entry->formula->inputs[i], PMK_ELAPSED_INPUT))
			continue;
		pmk_spelling_parse(&member.spelling, entry->formula->inputs[i]);
		member.code = pmk_spelling_code(&member.spelling, book->core.midr);
		if (!strchr(entry->formula->inputs[i], ':'))
			snprintf(member.spelling.filter, sizeof(member.spelling.filter), "%s",
				 packing->filter);
		if (member.code >= 0 && goes_by_number(packing, book, member.spelling.name)) {
			member.spelling.code = member.code;
			member.spelling.name[0] = '\0';
		}
		if (!has_member(&wanted, &member))
			wanted.members[wanted.count++] = member;
	}
	if (wanted.count && fits(packing, &wanted)) {
		place(packing, &wanted);
		return;
	}
	single.count = 1;
	for (size_t i = 0; i < wanted.count; i++) {
		single.members[0] = wanted.members[i];
		place(packing, &single);
	}
}

static const char *member_text(struct pmk_arena *arena, const struct group *group,
			       const struct pmk_spelling *spelling)
{
	char *name = *spelling->name ? pmk_arena_copy(arena, spelling->name)
				     : pmk_arena_printf(arena, "r%x", spelling->code);

	if (group->book && !pmk_is_software_name(name))
		return pmk_arena_printf(arena, "%s/%s/%s", group->book->core.pmu, name,
					spelling->filter);
	return pmk_arena_printf(arena, "%s%s%s", name, *spelling->filter ? ":" : "",
				spelling->filter);
}

/* The kernel's own events stay out of the braces: they need no counter, and so never wait. */
static const char *group_text(struct pmk_arena *arena, const struct group *group)
{
	const char *inside = "", *outside = "";

	for (size_t i = 0; i < group->count; i++) {
		const struct pmk_spelling *spelling = &group->members[i].spelling;
		const char **list = pmk_is_software_name(spelling->name) ? &outside : &inside;

		*list = pmk_arena_printf(arena, "%s,%s", *list,
					 member_text(arena, group, spelling));
	}
	return *inside ? pmk_arena_printf(arena, ",{%s}%s", inside + 1, outside) : outside;
}

int pmk_selection_events(struct pmk_selection *selection, enum pmk_event_reader reader,
			 const char **events)
{
	struct packing packing = { selection, reader,
				   .filter = reader == PMK_FOR_REGIONS ? "u" : "" };
	const char *list = "";

	if (*selection->request.filter)
		packing.filter = selection->request.filter;
	for (size_t i = 0; i < selection->name_count; i++) {
		bool uniform = pmk_selection_is_uniform(selection, selection->names[i]);

		for (size_t j = 0; j < (uniform ? 1 : selection->book_count); j++)
			place_metric(&packing, &selection->books[j], selection->names[i], uniform);
	}
	for (size_t i = 0; i < packing.count; i++)
		list = pmk_arena_printf(&selection->arena, "%s%s", list,
					group_text(&selection->arena, &packing.groups[i]));
	*events = list + (*list == ',');
	return pmk_arena_check(&selection->arena);
}
