/* SPDX-License-Identifier: MIT */
/* The list of run-time additions. */
#include "metric/additions.h"

#include "catalog/words.h"

#define IMPLEMENTER_AND_PART 0xff00fff0

static const struct pmk_additions *latest;

void pmk_additions_register(struct pmk_additions *additions)
{
	additions->next = latest;
	latest = additions;
}

const struct pmk_additions *pmk_all_additions(void)
{
	return latest;
}

const struct pmk_additions *pmk_additions_for(uint32_t midr, const struct pmk_additions *last)
{
	const struct pmk_additions *added = last ? last->next : latest;

	while (added && added->midr && (added->midr ^ midr) & IMPLEMENTER_AND_PART)
		added = added->next;
	return added;
}

const struct pmk_added_event *pmk_added_event(uint32_t midr, const char *name)
{
	for (const struct pmk_additions *added = NULL; (added = pmk_additions_for(midr, added));)
		for (size_t i = 0; i < added->event_count; i++)
			if (pmk_same_name(added->events[i].name, name))
				return &added->events[i];
	return NULL;
}
