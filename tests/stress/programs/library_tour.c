/* SPDX-License-Identifier: MIT */
/*
 * library_tour counters|regions|sampler: measures a million instructions, and prints what the
 * library said, a line each. If a call fails, it prints the library's message and exits with 2.
 * library_tour names: runs regions enough for a long report, which it leaves to `pmukit stat`.
 */
#include "known_work.h"

#include <pmukit/sample.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define EVENTS "instructions:u,cycles:u"

enum {
	WORK = 1000000,
	PERIOD = 100000,
	NAMES = 20
};

static int must(int outcome)
{
	if (outcome >= 0)
		return outcome;
	fprintf(stderr, "library_tour: %s\n", pmk_error());
	exit(2);
}

static void print_count(const char *name, enum pmk_status status, const char *reason,
			uint64_t count)
{
	printf("%s\t%s\t%" PRIu64 "\t%s\n", name, pmk_status_name(status), count,
	       reason ? reason : "");
}

static void print_scope(const struct pmk_scope *scope)
{
	for (size_t i = 0; i < scope->event_count; i++)
		print_count(scope->events[i]->name, scope->events[i]->status,
			    scope->events[i]->reason, scope->events[i]->count);
}

static void use_counters(void)
{
	pmk_snapshot *before, *after;
	struct pmk_result *result;
	pmk_counters *counters;

	must(pmk_open(&counters, EVENTS, NULL));
	must(pmk_reset(counters));
	must(pmk_snapshot_take(counters, &before));
	run_known_work(WORK);
	must(pmk_snapshot_take(counters, &after));
	must(pmk_diff(before, after, &result));
	print_scope(result->total);
	pmk_result_free(result);
	pmk_snapshot_free(before);
	pmk_snapshot_free(after);
	pmk_close(counters);
}

static void use_regions(void)
{
	struct pmk_result *result;

	must(pmk_region_begin("outer"));
	must(pmk_region_begin("inner"));
	run_known_work(WORK);
	must(pmk_region_end("inner"));
	must(pmk_region_end("outer"));
	must(pmk_regions_snapshot(&result));
	for (size_t i = 0; i < result->region_count; i++)
		print_scope(result->regions[i]);
	for (size_t i = 0; i < result->warning_count; i++)
		fprintf(stderr, "library_tour: %s\n", result->warnings[i]);
	if (result->warning_count)
		exit(2);
	pmk_result_free(result);
}

static void use_names(void)
{
	char name[32];

	for (int i = 0; i < NAMES; i++) {
		snprintf(name, sizeof(name), "region %d", i);
		must(pmk_region_begin(name));
		run_known_work(WORK);
		must(pmk_region_end(name));
	}
}

static void use_sampler(void)
{
	struct pmk_sampling sampling = { .size = sizeof(sampling), .period = PERIOD };
	const struct pmk_sample_summary *summary;
	const struct pmk_sample *sample;
	pmk_sampler *sampler;
	uint64_t sampled = 0;

	must(pmk_sampler_open(&sampler, "cycles:u", NULL, &sampling));
	run_known_work(WORK);
	must(pmk_sampler_stop(sampler));
	while (must(pmk_sampler_next(sampler, &sample)))
		sampled += sample->period;
	must(pmk_sampler_summarize(sampler, &summary));
	print_count(summary->events[0]->name, summary->events[0]->status,
		    summary->events[0]->reason, sampled);
	pmk_sampler_close(sampler);
}

int main(int argc, char **argv)
{
	if (argc == 2 && strcmp(argv[1], "counters") == 0)
		use_counters();
	else if (argc == 2 && strcmp(argv[1], "regions") == 0)
		use_regions();
	else if (argc == 2 && strcmp(argv[1], "names") == 0)
		use_names();
	else if (argc == 2 && strcmp(argv[1], "sampler") == 0)
		use_sampler();
	else
		return 1;
	return 0;
}
