/* SPDX-License-Identifier: MIT */
/* The records of a perf.data file, one at a time, through a buffer of fixed size. */
#ifndef PMUKIT_PROFILE_PERF_STREAM_H
#define PMUKIT_PROFILE_PERF_STREAM_H

#include "profile/perf_file.h"

struct pmk_record {
	struct perf_event_header header;
	struct pmk_cursor body; /* valid until the next record is taken */
};

struct pmk_stream_buffer {
	char *bytes;
	size_t start;
	size_t end;
};

/* Set `file` and zero the rest. */
struct pmk_perf_stream {
	const struct pmk_perf_file *file;
	uint64_t fetched; /* bytes of the data section */
	struct pmk_stream_buffer plain;

	/* What `perf record -z` has compressed. */
	struct ZSTD_DCtx_s *decompressor;
	struct pmk_cursor packed;
	struct pmk_stream_buffer unpacked;
	bool is_unpacking;

	uint64_t damaged_bytes; /* skipped, as they were no records */
	bool ends_early;	/* in the middle of a record */
	int error;		/* of the last read, as a positive errno */
};

/* False at the end. After damage it goes on at the next place that looks like records. */
bool pmk_perf_stream_next(struct pmk_perf_stream *stream, struct pmk_record *record);

void pmk_perf_stream_free(struct pmk_perf_stream *stream);

#endif
