/* SPDX-License-Identifier: MIT */
/* Sets of CPUs, and the kernel's way to write them: "0-3,6". */
#ifndef PMUKIT_BASE_CPUSET_H
#define PMUKIT_BASE_CPUSET_H

#include "base/arena.h"

#include <limits.h>

enum {
	PMK_MAX_CPUS = 4096,
	PMK_CPUS_PER_WORD = sizeof(long) * CHAR_BIT
};

/* Empty when zeroed. The layout is that of the kernel's affinity masks. */
struct pmk_cpuset {
	unsigned long words[PMK_MAX_CPUS / PMK_CPUS_PER_WORD];
};

#define pmk_cpuset_for_each(cpu, set)                        \
	for (int(cpu) = pmk_cpuset_next(set, 0); (cpu) >= 0; \
	     (cpu) = pmk_cpuset_next(set, (cpu) + 1))

void pmk_cpuset_add(struct pmk_cpuset *set, int cpu);
bool pmk_cpuset_has(const struct pmk_cpuset *set, int cpu);

/* The first member at or above `cpu`, or -1. */
int pmk_cpuset_next(const struct pmk_cpuset *set, int cpu);

int pmk_cpuset_count(const struct pmk_cpuset *set);
bool pmk_cpuset_is_empty(const struct pmk_cpuset *set);
bool pmk_cpuset_equal(const struct pmk_cpuset *a, const struct pmk_cpuset *b);
struct pmk_cpuset pmk_cpuset_and(const struct pmk_cpuset *a, const struct pmk_cpuset *b);
struct pmk_cpuset pmk_cpuset_minus(const struct pmk_cpuset *a, const struct pmk_cpuset *b);

/* The empty text is the empty set. Fails with -EINVAL and a message. */
int pmk_cpuset_parse(const char *text, struct pmk_cpuset *set);
char *pmk_cpuset_format(struct pmk_arena *arena, const struct pmk_cpuset *set);

#endif
