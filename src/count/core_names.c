/* SPDX-License-Identifier: MIT */
/* What the name or the number of an event means on one cluster. */
#include "count/core_names.h"

#include "base/util.h"
#include "catalog/aliases.h"

#include <pmukit/pmu.h>

#include <linux/perf_event.h>
#include <string.h>

/* The kernel's own portable events, for PMUs whose numbers we do not know. */
static const struct {
	const char *name;
	uint64_t config;
} generic_events[] = {
	{ "cycles", PERF_COUNT_HW_CPU_CYCLES },
	{ "cpu-cycles", PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", PERF_COUNT_HW_INSTRUCTIONS },
	{ "cache-references", PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", PERF_COUNT_HW_CACHE_MISSES },
	{ "branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-instructions", PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", PERF_COUNT_HW_BRANCH_MISSES },
	{ "bus-cycles", PERF_COUNT_HW_BUS_CYCLES },
	{ "stalled-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "stalled-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ "ref-cycles", PERF_COUNT_HW_REF_CPU_CYCLES },
};

/* The upper half of a generic event's config names its PMU. */
enum {
	GENERIC_PMU_SHIFT = 32
};

/* Linux has a name in sysfs for each event below this whose PMCEID bit is set. */
enum {
	LISTED_CODES = 0x40
};

static bool encode_generic(const struct pmk_machine *machine, const char *name,
			   struct pmk_encoding *encoding)
{
	for (size_t i = 0; i < PMK_ARRAY_SIZE(generic_events); i++) {
		if (strcasecmp(name, generic_events[i].name) != 0)
			continue;
		encoding->type = PERF_TYPE_HARDWARE;
		encoding->config[0] = generic_events[i].config;
		if (machine->core_pmu_count > 1)
			encoding->config[0] |= (uint64_t)encoding->pmu->type << GENERIC_PMU_SHIFT;
		encoding->real_name = generic_events[i].name;
		return true;
	}
	return false;
}

static bool pmceid_decides(const struct pmk_pmu *pmu, uint64_t code)
{
	return pmu->numbering == PMK_NUMBERING_PMUV3 && code < LISTED_CODES;
}

static bool pmceid_lists(const struct pmk_pmu *pmu, uint64_t code)
{
	const char *name = pmk_event_name(NULL, code);
	struct pmk_pmu_event listed;

	return name && pmk_pmu_event(pmu, name, &listed);
}

static bool encode_alias(const struct pmk_cluster *cluster, const char *name,
			 struct pmk_encoding *encoding)
{
	const struct pmk_core *core = pmk_core_by_midr(cluster->midr);
	const struct pmk_pmu *pmu = cluster->pmu;
	struct pmk_alias_choice choice;

	for (unsigned int i = 0; pmk_alias_choice(core, name, i, &choice); i++) {
		bool is_cycles = choice.code == PMK_EVENT_CPU_CYCLES;
		bool exists =
			pmceid_decides(pmu, choice.code)
				? pmceid_lists(pmu, choice.code)
				: choice.unlisted || (core && pmk_event_name(core, choice.code));

		if (choice.only_offered || !(exists || is_cycles))
			continue;
		encoding->config[0] = is_cycles ? pmk_pmu_cycles_code(pmu) : choice.code;
		encoding->real_name = pmk_event_name(choice.unlisted ? core : NULL, choice.code);
		encoding->caveat = *choice.caveat ? choice.caveat : NULL;
		return true;
	}
	return false;
}

static struct pmk_verdict lacked_by(struct pmk_arena *arena, const struct pmk_cluster *cluster)
{
	return (struct pmk_verdict){
		PMK_UNSUPPORTED, "event-absent",
		pmk_arena_printf(arena, "the PMU of %s does not have this event", cluster->name)
	};
}

void pmk_encode_core_name(struct pmk_arena *arena, const struct pmk_machine *machine,
			  const struct pmk_cluster *cluster, const char *name,
			  struct pmk_encoding *encoding)
{
	if (cluster->pmu->numbering == PMK_NUMBERING_OWN ? !encode_generic(machine, name, encoding)
							 : !encode_alias(cluster, name, encoding))
		encoding->absent = lacked_by(arena, cluster);
}

void pmk_check_core_number(struct pmk_arena *arena, const struct pmk_cluster *cluster,
			   struct pmk_encoding *encoding)
{
	uint64_t code = encoding->config[0];

	if (cluster->pmu->numbering == PMK_NUMBERING_OWN || code > UINT16_MAX)
		return;
	encoding->real_name = pmk_event_name(pmk_core_by_midr(cluster->midr), code);
	/* The kernel would open it all the same, and count a confident zero. */
	if (code != PMK_EVENT_CPU_CYCLES && pmceid_decides(cluster->pmu, code) &&
	    !pmceid_lists(cluster->pmu, code))
		encoding->absent = lacked_by(arena, cluster);
}

bool pmk_is_core_specific(uint64_t code)
{
	return code > UINT16_MAX || !pmk_event_name(NULL, code);
}

bool pmk_is_core_event(const char *name)
{
	return pmk_is_alias(name) || pmk_event_code(NULL, name) >= 0;
}

void pmk_suggest_core_events(struct pmk_suggestion *suggestion)
{
	const char *alias;

	for (unsigned int i = 0; (alias = pmk_alias_at(i)); i++)
		pmk_suggestion_offer(suggestion, alias);
}
