/* SPDX-License-Identifier: MIT */
/* Gathers the evidence on each event, from the counters and the rings, for the audit. */
#include "sample/sampler.h"

#include "base/error.h"
#include "base/util.h"
#include "count/cgroups.h"

static const struct pmk_verdict records_lost = {
	PMK_PARTIAL, "records-lost",
	"records of mappings or threads were lost, so some samples may get no name or a wrong one"
};

struct gathering {
	pmk_sampler *sampler;
	struct pmk_sample_summary *summary;
	struct pmk_cpu_evidence *cpus; /* by event, then by buffer */
	bool has_counts;
	bool lost_cgroup;
	struct pmk_reading clock; /* of the last tracker, whose events follow it */
	bool may_have_waited;
};

static struct pmk_cpu_evidence *evidence_on(const struct gathering *gathering, size_t event,
					    size_t buffer)
{
	return &gathering->cpus[event * gathering->sampler->buffer_count + buffer];
}

static bool is_crowded(const pmk_sampler *sampler, const struct pmk_stream *stream)
{
	const struct pmk_event *event = &sampler->events[stream->event];
	const struct pmk_pmu *pmu =
		event->encodings[pmk_encoding_on(event, &sampler->buffers[stream->buffer])].pmu;
	const struct pmk_probe *probe;
	int demand = 0;

	if (event->source != PMK_SOURCE_CORES || !pmu)
		return false;
	for (size_t i = 0; i < sampler->event_count; i++)
		demand += sampler->events[i].source == PMK_SOURCE_CORES;
	probe = pmk_host_probe_of(sampler->host, pmu);
	return probe->has_counter_count && demand > PMK_MAX(probe->counters, 1);
}

/* The time of the cgroup's clock, less the event's wait for a counter. */
static uint64_t running_in_cgroup(struct gathering *gathering, const struct pmk_stream *stream,
				  struct pmk_reading reading)
{
	if (!pmk_mend_cgroup_times(&reading, gathering->clock))
		gathering->may_have_waited |= is_crowded(gathering->sampler, stream);
	return pmk_excess(gathering->clock.value, reading.enabled_ns - reading.running_ns);
}

static int read_stream(struct gathering *gathering, const struct pmk_stream *stream)
{
	const pmk_sampler *sampler = gathering->sampler;
	bool in_cgroups = sampler->cgroups.count;
	struct pmk_stream_reading reading;
	struct pmk_cpu_evidence *cpu;
	int error = pmk_read_stream(sampler, stream, &reading);

	if (error)
		return error;
	if (stream->event == PMK_TRACKER) {
		gathering->summary->lost_records += reading.lost;
		gathering->clock = reading.counter;
		for (size_t i = 0; stream->keeps_time && i < sampler->event_count; i++)
			evidence_on(gathering, i, stream->buffer)->target_ns +=
				in_cgroups ? reading.counter.value : reading.counter.running_ns;
		return 0;
	}
	cpu = evidence_on(gathering, stream->event, stream->buffer);
	cpu->count += reading.counter.value;
	cpu->running_ns += in_cgroups ? running_in_cgroup(gathering, stream, reading.counter)
				      : reading.counter.running_ns;
	cpu->delivery.lost += reading.lost;
	return 0;
}

/*
 * A tracker is read before its events and the rings after both, so that a target which still runs
 * shows neither a wait nor a shortfall that it does not have.
 */
static int read_counters(struct gathering *gathering)
{
	pmk_sampler *sampler = gathering->sampler;
	int error = 0;

	for (size_t i = 0; i < sampler->stream_count && !error; i++)
		error = read_stream(gathering, &sampler->streams[i]);
	for (size_t i = 0; i < sampler->buffer_count; i++)
		pmk_tally(sampler, &sampler->buffers[i]);
	for (size_t i = 0; i < sampler->cgroups.count; i++)
		gathering->lost_cgroup |= !sampler->cgroups.list[i].is_nested &&
					  pmk_cgroup_is_gone(&sampler->cgroups.list[i]);
	pmk_sampler_check_hotplug(sampler);
	return error;
}

static void add_buffer_evidence(const struct gathering *gathering, size_t event, size_t index)
{
	const pmk_sampler *sampler = gathering->sampler;
	const struct pmk_buffer *buffer = &sampler->buffers[index];
	size_t number = pmk_encoding_on(&sampler->events[event], buffer);
	const struct pmk_encoding *encoding = &sampler->events[event].encodings[number];
	const struct pmk_verdict *suspect = &sampler->channels[event].suspects[number];
	struct pmk_cpu_evidence *cpu = evidence_on(gathering, event, index);
	uint64_t lost_by_streams = cpu->delivery.lost;

	if (!buffer->is_sampled) {
		cpu->target_ns = 0;
		return;
	}
	cpu->cpu = buffer->cpu;
	cpu->delivery = buffer->deliveries[event];
	if (gathering->has_counts && sampler->common.read_format & PMK_READ_LOST)
		cpu->delivery.lost = lost_by_streams;
	cpu->absent = pmk_encoding_counts(encoding) ? NULL : &encoding->absent;
	cpu->suspect = suspect->status ? suspect : NULL;
}

static void audit_event(const struct gathering *gathering, size_t index,
			struct pmk_sampled_event *sampled)
{
	pmk_sampler *sampler = gathering->sampler;
	const struct pmk_event *event = &sampler->events[index];
	const struct pmk_channel *channel = &sampler->channels[index];
	struct pmk_evidence evidence = {
		.cpu_count = sampler->buffer_count,
		.cpus = evidence_on(gathering, index, 0),
		.has_counts = gathering->has_counts,
		.is_stopped = !sampler->is_started,
		.threads = sampler->target.target == PMK_TARGET_CPUS
				   ? 1
				   : sampler->place_count + sampler->forks,
		.period = channel->period,
		.frequency = channel->frequency,
		.is_clock = channel->is_clock,
		.is_filtered = ~event->levels & (PMK_USER | PMK_KERNEL),
		.buffer_bytes = sampler->buffer_bytes,
		.own = event->verdict,
	};

	pmk_verdict_worsen(&evidence.own, pmk_event_absence(event));
	for (size_t i = 0; i < sampler->buffer_count; i++)
		add_buffer_evidence(gathering, index, i);
	*sampled = (struct pmk_sampled_event){ .name = event->name,
					       .asked = channel->asked,
					       .note = event->note };
	pmk_audit(&sampler->summary_arena, &evidence, sampled);
	pmk_add_flaw(&sampler->summary_arena, sampled, channel->stand_in);
	if (gathering->summary->lost_records && sampler->observer.see)
		pmk_add_flaw(&sampler->summary_arena, sampled, records_lost);
	pmk_add_flaw(&sampler->summary_arena, sampled, sampler->hotplug);
	if (gathering->may_have_waited && event->source == PMK_SOURCE_CORES)
		pmk_add_flaw(&sampler->summary_arena, sampled, pmk_cgroup_untimed);
	if (gathering->lost_cgroup)
		pmk_add_flaw(&sampler->summary_arena, sampled, pmk_cgroup_removed);
}

static int summarize(pmk_sampler *sampler, bool has_counts,
		     const struct pmk_sample_summary **finished)
{
	struct pmk_arena *arena = &sampler->summary_arena;
	struct gathering gathering = { .sampler = sampler, .has_counts = has_counts };
	size_t count = sampler->event_count;
	struct pmk_sample_summary *summary;
	struct pmk_sampled_event *events, **pointers;
	int error, flawed = 0;

	*finished = NULL;
	pmk_arena_free(arena);
	gathering.summary = summary = pmk_arena_alloc(arena, 1, sizeof(*summary));
	gathering.cpus =
		pmk_arena_alloc(arena, count * sampler->buffer_count, sizeof(*gathering.cpus));
	events = pmk_arena_alloc(arena, count, sizeof(*events));
	pointers = pmk_arena_alloc(arena, count, sizeof(void *));
	if (!summary || !gathering.cpus || !events || !pointers)
		return pmk_out_of_memory();
	*summary = (struct pmk_sample_summary){
		.event_count = count,
		.events = pointers,
		.elapsed_ns = sampler->stopped_total_ns +
			      (sampler->is_started ? pmk_now_ns() - sampler->started_ns : 0),
		.buffer_bytes = sampler->buffer_bytes,
	};
	error = has_counts ? read_counters(&gathering) : 0;
	for (size_t i = 0; i < count && !error; i++) {
		pointers[i] = &events[i];
		audit_event(&gathering, i, &events[i]);
		flawed += events[i].status != PMK_EXACT;
	}
	if (!error)
		error = pmk_arena_check(arena);
	*finished = error ? NULL : summary;
	return error ? error : flawed;
}

int pmk_sampler_summarize(pmk_sampler *sampler, const struct pmk_sample_summary **summary)
{
	return summarize(sampler, true, summary);
}

int pmk_sampler_glance(pmk_sampler *sampler, const struct pmk_sample_summary **summary)
{
	return summarize(sampler, false, summary);
}
