/* SPDX-License-Identifier: MIT */
/* A program that samples itself, and prints the addresses where it spent the most. */
#include <pmukit/sample.h>

#include <inttypes.h>
#include <stdio.h>

enum {
	MOST_PLACES = 64,
	PLACE_BYTES = 64
};

static struct place {
	uint64_t address, weight;
} places[MOST_PLACES];

static void add(const struct pmk_sample *sample)
{
	uint64_t address = sample->ip / PLACE_BYTES * PLACE_BYTES;

	for (struct place *place = places; place < places + MOST_PLACES; place++) {
		if (place->weight && place->address != address)
			continue;
		place->address = address;
		place->weight += sample->period;
		return;
	}
}

static unsigned int collatz_steps(uint64_t number)
{
	unsigned int steps = 0;

	for (; number != 1; steps++)
		number = number % 2 ? 3 * number + 1 : number / 2;
	return steps;
}

static void print_profile(const struct pmk_sampled_event *event)
{
	printf("%" PRIu64 " samples of %s: %s\n", event->samples, event->name,
	       event->reason ? event->reason : pmk_status_name(event->status));
	for (struct place *place = places; place < places + MOST_PLACES; place++)
		if (place->weight > event->sampled / 20)
			printf("%5.1f%%  %#" PRIx64 "\n",
			       100.0 * (double)place->weight / (double)event->sampled,
			       place->address);
}

int main(void)
{
	const struct pmk_sample_summary *summary;
	const struct pmk_sample *sample;
	unsigned long steps = 0;
	pmk_sampler *sampler;
	int outcome;

	if (pmk_sampler_open(&sampler, NULL, NULL, NULL) < 0) {
		fprintf(stderr, "%s\n", pmk_error());
		return 1;
	}
	for (uint64_t number = 1; number < 50000; number++)
		steps += collatz_steps(number);
	pmk_sampler_stop(sampler);
	printf("%lu steps\n", steps);

	while (pmk_sampler_next(sampler, &sample) > 0)
		add(sample);
	outcome = pmk_sampler_summarize(sampler, &summary);
	if (outcome >= 0)
		print_profile(summary->events[0]);
	pmk_sampler_close(sampler);
	return outcome < 0;
}
