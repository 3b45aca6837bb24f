/* SPDX-License-Identifier: MIT */
/* The list of run-time additions. */
#include "metric/additions.h"

#include "arch/fields.h"
#include "catalog/words.h"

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

	while (added && added->midr && !pmk_is_same_core(added->midr, midr))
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
