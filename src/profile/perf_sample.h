/* SPDX-License-Identifier: MIT */
/* The fields of a sample, and of the trailer that dates every other record. */
#ifndef PMUKIT_PROFILE_PERF_SAMPLE_H
#define PMUKIT_PROFILE_PERF_SAMPLE_H

#include "profile/perf_stream.h"

struct pmk_perf_sample {
	struct pmk_perf_attr *attr;
	unsigned int mode; /* PERF_RECORD_MISC_USER, ... */
	uint64_t ip;
	int32_t pid;
	int32_t tid;
	uint64_t time;
	uint32_t cpu; /* UINT32_MAX if unknown */
	uint64_t period;
	struct pmk_cursor group; /* for each member a count, an id, and perhaps its losses */
	size_t member_size;
	struct pmk_cursor chain;
	uint64_t register_abi; /* PERF_SAMPLE_REGS_ABI_NONE if there are no user registers */
	struct pmk_cursor registers;
	struct pmk_cursor stack;
};

/* False if the record does not fit its attribute. */
bool pmk_perf_sample_parse(const struct pmk_perf_file *file, const struct pmk_record *record,
			   struct pmk_perf_sample *sample);

/* What a record's attribute does not ask for is 0. */
struct pmk_perf_trailer {
	uint64_t time;
	uint64_t id;
};

/* Cuts it off any record of the kernel's but a sample. */
struct pmk_perf_trailer pmk_perf_cut_trailer(const struct pmk_perf_file *file,
					     struct pmk_record *record);

#endif
