/* SPDX-License-Identifier: MIT */
/* The PMUs in sysfs. Their events and formats are read on demand: a server has thousands. */
#ifndef PMUKIT_MACHINE_PMU_H
#define PMUKIT_MACHINE_PMU_H

#include "base/cpuset.h"

#include <stdint.h>

/* Told by the files that a PMU has, as its name may say nothing. */
enum pmk_pmu_kind {
	PMK_PMU_OF_CORES, /* has `cpus`: each of them counts for itself */
	PMK_PMU_SHARED,	  /* has `cpumask`: a cache or a bus, read through those CPUs */
	PMK_PMU_OTHER,	  /* software, breakpoints, ... */
};

/* What a core PMU's event numbers mean. */
enum pmk_pmu_numbering {
	PMK_NUMBERING_OWN, /* x86, Apple, ARMv6: only the kernel knows */
	PMK_NUMBERING_ARMV7,
	PMK_NUMBERING_PMUV3,
};

/* Linux's number for the ARMv7 cycle counter; 0x11 would take an event counter there. */
enum {
	PMK_ARMV7_CYCLE_COUNTER_EVENT = 0xff
};

/* perf_event_attr's config, config1 and config2. */
enum {
	PMK_CONFIG_WORDS = 3
};

struct pmk_pmu {
	const char *name;
	const char *path;
	uint32_t type;
	enum pmk_pmu_kind kind;
	enum pmk_pmu_numbering numbering;
	struct pmk_cpuset cpus;
};

/* Where a term such as "event" goes: the set bits of `mask`, lowest first, in one config word. */
struct pmk_format {
	unsigned int word;
	uint64_t mask;
};

struct pmk_pmu_event {
	char name[128];
	char terms[256]; /* such as "event=0x0011" */
	double scale;
	char unit[32];
};

/* All PMUs under a root: those of the cores first, in the order of their CPUs. */
size_t pmk_find_pmus(struct pmk_arena *arena, const char *root, const struct pmk_cpuset *online,
		     struct pmk_pmu **pmus);

/* Both take the name in any letter case, and return false if the PMU does not have it. */
bool pmk_pmu_format(const struct pmk_pmu *pmu, const char *name, struct pmk_format *format);
bool pmk_pmu_event(const struct pmk_pmu *pmu, const char *name, struct pmk_pmu_event *event);

size_t pmk_pmu_event_names(struct pmk_arena *arena, const struct pmk_pmu *pmu, char ***names);
size_t pmk_pmu_format_names(struct pmk_arena *arena, const struct pmk_pmu *pmu, char ***names);

/* Returns false, and changes nothing, if the value does not fit. */
bool pmk_format_set(const struct pmk_format *format, uint64_t value, uint64_t *config);

/* The number that puts an event on an Arm PMU's cycle counter. */
uint64_t pmk_pmu_cycles_code(const struct pmk_pmu *pmu);

#endif
