/* SPDX-License-Identifier: MIT */
/* What the program `stress` can run, and what its scenarios share. */
#include "stress.h"

#include <stdlib.h>
#include <string.h>

const struct scenario *const scenario_lists[] = { crowd_scenarios, leak_scenarios, signal_scenarios,
						  user_access_scenarios, NULL };

long setting(const char *variable, long usual)
{
	const char *text = getenv(variable);

	return text ? strtol(text, NULL, 10) : usual;
}

const char *two_events(void)
{
	const char *events = getenv("STRESS_EVENTS");

	return events ? events : BOTH_EVENTS;
}

void expect(bool condition, const char *message)
{
	if (condition)
		return;
	fprintf(stderr, "%s\n", message);
	exit(1);
}

pthread_t start_thread(void *(*run)(void *), void *argument)
{
	pthread_t thread;

	expect(pthread_create(&thread, NULL, run, argument) == 0, "cannot start a thread");
	return thread;
}

void read_and_check(struct reader *reader)
{
	uint64_t now[2];

	reader->inexact += must(pmk_read(reader->counters, now)) > 0;
	reader->backwards += now[0] < reader->last[0] || now[1] < reader->last[1];
	reader->stalls += now[0] == reader->last[0] || now[1] == reader->last[1];
	reader->reads++;
	memcpy(reader->last, now, sizeof(now));
}

static void state_part(const char *name, const char *part, uint64_t number)
{
	char key[64];

	snprintf(key, sizeof(key), "%s.%s", name, part);
	state(key, (int64_t)number);
}

void state_reader(const char *name, const struct reader *reader)
{
	state_part(name, "reads", reader->reads);
	state_part(name, "inexact", reader->inexact);
	state_part(name, "backwards", reader->backwards);
	state_part(name, "stalls", reader->stalls);
	state_part(name, "total", reader->last[0]);
}
