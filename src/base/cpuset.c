/* SPDX-License-Identifier: MIT */
/* Sets of CPUs. */
#include "base/cpuset.h"

#include "base/error.h"
#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	WORDS = PMK_MAX_CPUS / PMK_CPUS_PER_WORD
};

void pmk_cpuset_add(struct pmk_cpuset *set, int cpu)
{
	if (cpu >= 0 && cpu < PMK_MAX_CPUS)
		set->words[cpu / PMK_CPUS_PER_WORD] |= 1UL << cpu % PMK_CPUS_PER_WORD;
}

bool pmk_cpuset_has(const struct pmk_cpuset *set, int cpu)
{
	return cpu >= 0 && cpu < PMK_MAX_CPUS &&
	       set->words[cpu / PMK_CPUS_PER_WORD] >> cpu % PMK_CPUS_PER_WORD & 1;
}

int pmk_cpuset_next(const struct pmk_cpuset *set, int cpu)
{
	while (cpu < PMK_MAX_CPUS) {
		unsigned long rest = set->words[cpu / PMK_CPUS_PER_WORD] >> cpu % PMK_CPUS_PER_WORD;

		if (rest)
			return cpu + __builtin_ctzl(rest);
		cpu += PMK_CPUS_PER_WORD - cpu % PMK_CPUS_PER_WORD;
	}
	return -1;
}

int pmk_cpuset_count(const struct pmk_cpuset *set)
{
	int count = 0;

	for (size_t i = 0; i < WORDS; i++)
		count += __builtin_popcountl(set->words[i]);
	return count;
}

bool pmk_cpuset_is_empty(const struct pmk_cpuset *set)
{
	return pmk_cpuset_next(set, 0) < 0;
}

bool pmk_cpuset_equal(const struct pmk_cpuset *a, const struct pmk_cpuset *b)
{
	return memcmp(a, b, sizeof(*a)) == 0;
}

struct pmk_cpuset pmk_cpuset_and(const struct pmk_cpuset *a, const struct pmk_cpuset *b)
{
	struct pmk_cpuset both;

	for (size_t i = 0; i < WORDS; i++)
		both.words[i] = a->words[i] & b->words[i];
	return both;
}

struct pmk_cpuset pmk_cpuset_minus(const struct pmk_cpuset *a, const struct pmk_cpuset *b)
{
	struct pmk_cpuset rest;

	for (size_t i = 0; i < WORDS; i++)
		rest.words[i] = a->words[i] & ~b->words[i];
	return rest;
}

/* Takes a number and the spaces around it. Returns -1 if there is none. */
static long take_number(const char **cursor)
{
	char *end;
	long number;

	*cursor += strspn(*cursor, " \t");
	if (**cursor < '0' || **cursor > '9')
		return -1;
	number = strtol(*cursor, &end, 10);
	*cursor = end + strspn(end, " \t");
	return number;
}

int pmk_cpuset_parse(const char *text, struct pmk_cpuset *set)
{
	const char *cursor = text;

	*set = (struct pmk_cpuset){ 0 };
	while (*cursor) {
		long first = take_number(&cursor);
		long last = first;

		if (*cursor == '-') {
			cursor++;
			last = take_number(&cursor);
		}
		if (first < 0 || last < first || (*cursor && *cursor++ != ','))
			return pmk_fail(EINVAL, "'%s' is not a list of CPUs such as 0-3,6", text);
		if (last >= PMK_MAX_CPUS)
			return pmk_fail(EINVAL, "'%s' passes the limit of %d CPUs", text,
					PMK_MAX_CPUS);
		while (first <= last)
			pmk_cpuset_add(set, first++);
	}
	return 0;
}

char *pmk_cpuset_format(struct pmk_arena *arena, const struct pmk_cpuset *set)
{
	size_t size = pmk_cpuset_count(set) * strlen("4095,") + 1;
	char *text = pmk_arena_alloc(arena, size, 1);
	size_t length = 0;

	if (!text)
		return pmk_arena_copy(arena, "");
	pmk_cpuset_for_each(cpu, set) {
		bool continues = pmk_cpuset_has(set, cpu - 1);
		const char *before = continues ? "-" : length ? "," : "";

		if (!continues || !pmk_cpuset_has(set, cpu + 1))
			length += snprintf(text + length, size - length, "%s%d", before, cpu);
	}
	return text;
}
