/* SPDX-License-Identifier: MIT */
/* Times a section of its own code: a sort, by hand with snapshots, and its steps as regions. */
#include <pmukit/pmukit.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
	NUMBERS = 20000
};

static uint32_t numbers[NUMBERS];

static int compare(const void *a, const void *b)
{
	uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;

	return (left > right) - (left < right);
}

static void fill(void)
{
	for (uint32_t i = 0; i < NUMBERS; i++)
		numbers[i] = i * 2654435761U;
}

static void sort(void)
{
	qsort(numbers, NUMBERS, sizeof(numbers[0]), compare);
}

static void check(int error)
{
	if (error >= 0)
		return;
	fprintf(stderr, "section: %s\n", pmk_error());
	exit(1);
}

static void print(const struct pmk_scope *section)
{
	const struct pmk_value *instructions = section->events[0], *cycles = section->events[1];
	double ns = (double)section->elapsed_ns;

	for (size_t i = 0; i < section->event_count; i++) {
		const struct pmk_value *value = section->events[i];

		if (pmk_status_has_value(value->status))
			printf("%14" PRIu64 "  %s", value->count, value->name);
		else
			printf("%14s  %s", "-", value->name);
		printf(" (%s)\n", value->reason ? value->reason : pmk_status_name(value->status));
	}
	printf("%14.3f  ms\n", ns / 1e6);
	if (instructions->status != PMK_EXACT || cycles->status != PMK_EXACT || !cycles->count)
		return;
	printf("%14.2f  instructions per cycle\n",
	       (double)instructions->count / (double)cycles->count);
	printf("%14.1f  million instructions per second\n", (double)instructions->count * 1e3 / ns);
	printf("%14.1f  instructions per number\n", (double)instructions->count / NUMBERS);
}

static void time_by_hand(void)
{
	pmk_counters *counters;
	pmk_snapshot *before, *after;
	struct pmk_result *result;

	fill();
	check(pmk_open(&counters, "instructions:u,cycles:u", NULL));
	check(pmk_snapshot_take(counters, &before));
	sort();
	check(pmk_snapshot_take(counters, &after));
	check(pmk_diff(before, after, &result));

	printf("Sorting %d numbers:\n", NUMBERS);
	print(result->total);
	printf("pmk_read() would use %s.\n", pmk_reads_registers(counters)
						     ? "the registers, with no system call"
						     : "a system call");

	pmk_result_free(result);
	pmk_snapshot_free(after);
	pmk_snapshot_free(before);
	pmk_close(counters);
}

/* `pmukit stat` shows these, and so does PMUKIT_REPORT=stderr. */
static void time_as_regions(void)
{
	for (int round = 0; round < 3; round++) {
		PMK_REGION_BEGIN("fill");
		fill();
		PMK_REGION_END("fill");

		PMK_REGION_BEGIN("sort");
		sort();
		PMK_REGION_END("sort");
	}
}

int main(void)
{
	time_by_hand();
	time_as_regions();
	return 0;
}
