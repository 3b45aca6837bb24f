/* SPDX-License-Identifier: MIT */
/* What our samples hold, and where. */
#ifndef PMUKIT_SAMPLE_DECODE_H
#define PMUKIT_SAMPLE_DECODE_H

#include "sample/ring.h"

#include <pmukit/sample.h>

/* The start of every sample. The period follows where it varies. */
struct pmk_sample_head {
	struct perf_event_header header;
	uint64_t id;
	uint64_t ip;
	uint32_t pid, tid;
	uint64_t time_ns;
	uint32_t cpu, unused;
	uint64_t rest[];
};

/* The end of every other record of the kernel. */
struct pmk_record_tail {
	uint32_t pid, tid;
	uint64_t time_ns;
	uint32_t cpu, unused;
	uint64_t id;
};

#define PMK_SAMPLE_BASICS                                                               \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_CPU)

/* Adds to the attribute what this kind of stack takes on this architecture. */
void pmk_ask_for_stacks(struct perf_event_attr *attr, enum pmk_stacks stacks, size_t stack_bytes);

static inline uint64_t pmk_sample_period(const struct perf_event_attr *attr,
					 const struct pmk_sample_head *head)
{
	return attr->sample_type & PERF_SAMPLE_PERIOD ? head->rest[0] : attr->sample_period;
}

/* Sets all of the sample but its event. It points into the record, which is changed. */
void pmk_sample_decode(const struct perf_event_attr *attr, union pmk_record_copy *record,
		       struct pmk_sample *sample);

/* The bits of a user's return address that pointer authentication takes on this machine. */
uint64_t pmk_pointer_auth_mask(void);

#endif
