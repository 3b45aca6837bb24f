/* SPDX-License-Identifier: MIT */
/* The inside of a sampler, for the files of this directory and for the recorder. */
#ifndef PMUKIT_SAMPLE_SAMPLER_H
#define PMUKIT_SAMPLE_SAMPLER_H

#include "count/plan.h"
#include "perf/host.h"
#include "perf/syscall.h"
#include "sample/audit.h"
#include "sample/decode.h"

#include <poll.h>

/*
 * Beside the events, each thread has a tracker on each CPU: a dummy event that reports forks and
 * mappings, and whose running time is the thread's time there. It works on a CPU without a PMU too.
 */
#define PMK_TRACKER SIZE_MAX

/* PERF_FORMAT_LOST, which headers before Linux 6.0 lack. */
#define PMK_READ_LOST (1U << 4)

/* One open descriptor: an event or the tracker, for one thread or for all, on one CPU. */
struct pmk_stream {
	uint64_t id; /* the kernel's; it rises in the order of opening */
	int fd;
	size_t event;
	size_t buffer;
	bool keeps_time; /* a tracker that runs just when the target does */
};

/* All streams of a CPU write to one ring. */
struct pmk_buffer {
	int cpu;
	size_t cluster;
	bool is_sampled; /* else it only tracks: a process may exec here and then move on */
	struct pmk_ring ring;
	uint64_t tallied;		 /* the position up to which records are in `deliveries` */
	struct pmk_delivery *deliveries; /* by event */
	size_t watched;			 /* the first of its trackers whose thread may live */
};

/* How one event is sampled. */
struct pmk_channel {
	const char *asked;
	struct pmk_verdict stand_in; /* why another event is sampled; exact if none is */
	bool is_clock;
	uint64_t period; /* one of these two is 0 */
	uint64_t frequency;
	struct pmk_verdict *suspects; /* by encoding: why its interrupt is known to fail */
	struct perf_event_attr attr;  /* of its first stream */
};

/* Sees each record of a mapping once, soon after it was made. */
struct pmk_observer {
	void (*see)(void *context, const struct perf_event_header *record);
	void *context;
};

struct pmk_sampler {
	struct pmk_arena arena;
	struct pmk_host *host;
	struct pmk_options target;
	struct pmk_sampling sampling;
	struct pmk_observer observer;  /* without one, mappings and names are not tracked */
	struct perf_event_attr common; /* what all streams ask for, less what the kernel lacks */

	size_t event_count;
	struct pmk_event *events;
	struct pmk_channel *channels;
	struct pmk_cgroups cgroups;
	size_t place_count;
	struct pmk_place *places;
	size_t stream_count;
	struct pmk_stream *streams;
	size_t buffer_count;
	struct pmk_buffer *buffers;
	size_t buffer_bytes;
	struct pollfd *watches; /* one for each buffer, and the caller's */

	uint64_t offline_activity; /* at the open */
	struct pmk_verdict hotplug;
	uint64_t forks;
	bool is_started;
	uint64_t started_ns;
	uint64_t stopped_total_ns;

	size_t next_buffer;
	struct pmk_sample sample;
	struct pmk_arena summary_arena;
	union pmk_record_copy *copy;	/* behind `sample` */
	union pmk_record_copy *scratch; /* for a record that is split */
};

/* pmk_sampler_open(), with the records that it takes to name addresses and threads. */
int pmk_sampler_open_observed(pmk_sampler **handle, const char *events,
			      const struct pmk_options *target, const struct pmk_sampling *sampling,
			      struct pmk_observer observer);

/* Resolves the list, tests the PMUs that it needs, and settles each event's rate. */
int pmk_choose_events(pmk_sampler *sampler, const char *list);

/* Why the event is known to miss samples on some CPU of the target; exact if it is not. */
struct pmk_verdict pmk_foreseen_flaw(const pmk_sampler *sampler, size_t event);

/* Replaces the only event by the CPU clock, for this cause. */
int pmk_choose_clock(pmk_sampler *sampler, struct pmk_verdict cause);

/* The encoding that an event has on a buffer's CPU. */
static inline size_t pmk_encoding_on(const struct pmk_event *event, const struct pmk_buffer *buffer)
{
	return event->source == PMK_SOURCE_CORES ? buffer->cluster : 0;
}

/* Opens every event, stopped, on the places and buffers. */
int pmk_open_streams(pmk_sampler *sampler);
void pmk_close_streams(pmk_sampler *sampler);

struct pmk_stream_reading {
	struct pmk_reading counter;
	uint64_t lost; /* with PMK_READ_LOST; else 0 */
};

int pmk_read_stream(const pmk_sampler *sampler, const struct pmk_stream *stream,
		    struct pmk_stream_reading *reading);

/* Sets `hotplug`, for good, if a started sampler has lost a CPU or lacks a new one. */
void pmk_sampler_check_hotplug(pmk_sampler *sampler);

/* Maps the rings, and sends every stream to that of its CPU. */
int pmk_map_buffers(pmk_sampler *sampler);

/* Accounts for the records that have come since the last time. */
void pmk_tally(pmk_sampler *sampler, struct pmk_buffer *buffer);

/* Hands each buffer's records to `write` as they lie in the ring, and frees their room. */
int pmk_sampler_drain(pmk_sampler *sampler, int (*write)(void *context, struct iovec parts[2]),
		      void *context);

/* A summary of what has been drained, which reads no counter and so finds no shortfall. */
int pmk_sampler_glance(pmk_sampler *sampler, const struct pmk_sample_summary **summary);

#endif
