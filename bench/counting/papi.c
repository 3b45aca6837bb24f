/* SPDX-License-Identifier: MIT */
/* What PAPI's read and regions cost, with two events. */
#include "cost.h"

#include <stdlib.h>

/* As in <papi.h>, which only the lab's guest has. */
int PAPI_library_init(int version);
int PAPI_create_eventset(int *set);
int PAPI_add_named_event(int set, const char *name);
int PAPI_start(int set);
int PAPI_read(int set, long long *values);
int PAPI_stop(int set, long long *values);
int PAPI_hl_region_begin(const char *name);
int PAPI_hl_region_end(const char *name);

#define PAPI_7_1 0x07010000

static void check(int outcome)
{
	if (outcome >= 0)
		return;
	fprintf(stderr, "PAPI failed with %d\n", outcome);
	exit(1);
}

int main(void)
{
	long long values[2];
	int set = -1;

	check(PAPI_library_init(PAPI_7_1));
	check(PAPI_create_eventset(&set));
	check(PAPI_add_named_event(set, "perf::INSTRUCTIONS"));
	check(PAPI_add_named_event(set, "perf::CYCLES"));
	check(PAPI_start(set));
	check(PAPI_read(set, values));
	PRINT_COST("read", PAPI_read(set, values));
	check(PAPI_stop(set, values));

	check(setenv("PAPI_EVENTS", "perf::INSTRUCTIONS,perf::CYCLES", 1));
	check(PAPI_hl_region_begin("parse"));
	check(PAPI_hl_region_end("parse"));
	PRINT_COST("region", PAPI_hl_region_begin("parse"); PAPI_hl_region_end("parse"));
	return 0;
}
