/* SPDX-License-Identifier: MIT */
/* Which events to sample, how often, and what is known against them before they run. */
#include "sample/sampler.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/util.h"
#include "cause/cause.h"

enum {
	DEFAULT_FREQUENCY = 4000,
	SHORTEST_CLOCK_PERIOD = 10000, /* the kernel's, which it applies without a word */
};

static uint64_t highest_frequency(void)
{
	char buffer[32];
	const char *text = pmk_read_text(buffer, sizeof(buffer),
					 "/proc/sys/kernel/perf_event_max_sample_rate");
	uint64_t highest;

	return text && pmk_parse_u64(text, 10, &highest) && highest ? highest : UINT64_MAX;
}

static void settle_rate(pmk_sampler *sampler, struct pmk_event *event, struct pmk_channel *channel)
{
	uint64_t wanted =
		sampler->sampling.frequency ? sampler->sampling.frequency : DEFAULT_FREQUENCY;

	channel->period = sampler->sampling.period;
	channel->frequency = channel->period ? 0 : PMK_MIN(wanted, highest_frequency());
	if (channel->frequency && channel->frequency < wanted)
		pmk_event_add_note(&sampler->arena, event,
				   pmk_arena_printf(&sampler->arena,
						    "sampled at %s Hz, the limit in "
						    "kernel.perf_event_max_sample_rate",
						    pmk_grouped(channel->frequency).text));
	if (channel->is_clock && channel->period && channel->period < SHORTEST_CLOCK_PERIOD) {
		channel->period = SHORTEST_CLOCK_PERIOD;
		pmk_event_add_note(&sampler->arena, event,
				   "sampled every 10,000 ns, the shortest period of a clock");
	}
}

static void vet_encoding(pmk_sampler *sampler, const struct pmk_event *event,
			 struct pmk_encoding *encoding, struct pmk_verdict *suspect)
{
	const struct pmk_probe *probe;

	if (event->source == PMK_SOURCE_SHARED && !event->timing)
		encoding->absent = (struct pmk_verdict){
			PMK_UNSUPPORTED, "not-sampleable",
			"its PMU belongs to no CPU, so it can be counted but not sampled"
		};
	if (event->source != PMK_SOURCE_CORES || !pmk_encoding_counts(encoding))
		return;
	probe = pmk_host_probe_of(sampler->host, encoding->pmu);
	*suspect = pmk_cause_verdict(&sampler->arena, PMK_UNSUPPORTED,
				     pmk_cause_of_no_samples(probe, event->is_cycles));
	if (probe->interrupt == PMK_INTERRUPT_MISSING)
		encoding->absent = *suspect;
}

static int set_up_channel(pmk_sampler *sampler, struct pmk_event *event,
			  struct pmk_channel *channel)
{
	channel->asked = event->name;
	channel->is_clock = event->filtering == PMK_FILTER_IGNORED;
	/* A clock's count ignores the filter, as its note says; but its samples obey it. */
	if (channel->is_clock) {
		event->filtering = PMK_FILTER_APPLIES;
		event->note = NULL;
	}
	settle_rate(sampler, event, channel);
	channel->suspects =
		pmk_arena_alloc(&sampler->arena, event->encoding_count, sizeof(struct pmk_verdict));
	for (size_t i = 0; channel->suspects && i < event->encoding_count; i++)
		vet_encoding(sampler, event, &event->encodings[i], &channel->suspects[i]);
	return pmk_arena_check(&sampler->arena);
}

static void test_pmus(pmk_sampler *sampler)
{
	unsigned int tests = pmk_tests_needed(sampler->events, sampler->event_count);
	const struct pmk_plan_request request = { .machine = &sampler->host->machine,
						  .probes = sampler->host->probes,
						  .event_count = sampler->event_count,
						  .events = sampler->events };

	for (size_t i = 0; i < sampler->event_count; i++)
		if (sampler->events[i].source == PMK_SOURCE_CORES)
			tests |= sampler->events[i].is_cycles ? PMK_PROBE_CYCLE_OVERFLOW
							      : PMK_PROBE_EVENT_OVERFLOW;
	if (tests)
		pmk_host_probe(sampler->host, tests);
	pmk_vet_events(&sampler->arena, &request);
}

int pmk_choose_events(pmk_sampler *sampler, const char *list)
{
	int count = pmk_resolve_events(&sampler->arena, &sampler->host->machine, list,
				       sampler->target.levels, &sampler->events);
	int error = 0;

	if (count < 0)
		return count;
	sampler->event_count = count;
	sampler->channels = pmk_arena_alloc(&sampler->arena, count, sizeof(struct pmk_channel));
	if (!sampler->channels)
		return pmk_out_of_memory();
	test_pmus(sampler);
	for (int i = 0; i < count && !error; i++)
		error = set_up_channel(sampler, &sampler->events[i], &sampler->channels[i]);
	return error;
}

struct pmk_verdict pmk_foreseen_flaw(const pmk_sampler *sampler, size_t event)
{
	struct pmk_verdict flaw = pmk_event_absence(&sampler->events[event]);

	for (size_t i = 0; i < sampler->buffer_count && !flaw.status; i++) {
		size_t encoding = pmk_encoding_on(&sampler->events[event], &sampler->buffers[i]);

		if (!sampler->buffers[i].is_sampled)
			continue;
		flaw = sampler->events[event].encodings[encoding].absent;
		if (!flaw.status)
			flaw = sampler->channels[event].suspects[encoding];
	}
	return flaw;
}

int pmk_choose_clock(pmk_sampler *sampler, struct pmk_verdict cause)
{
	const char *asked = sampler->channels[0].asked;
	int error = pmk_choose_events(sampler, "cpu-clock");

	if (error)
		return error;
	sampler->channels[0].asked = asked;
	sampler->channels[0].stand_in =
		(struct pmk_verdict){ PMK_ESTIMATED, cause.reason_id,
				      pmk_arena_printf(&sampler->arena,
						       "the CPU clock stands in for %s: %s", asked,
						       cause.reason) };
	return 0;
}
