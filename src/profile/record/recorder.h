/* SPDX-License-Identifier: MIT */
/* A sampler and the file that it fills. */
#ifndef PMUKIT_PROFILE_RECORD_RECORDER_H
#define PMUKIT_PROFILE_RECORD_RECORDER_H

#include "profile/record/binaries.h"
#include "profile/record/writer.h"

/* It must not move while it is open. */
struct pmk_recorder {
	pmk_sampler *sampler;
	struct pmk_writer writer;
	struct pmk_recorded_binaries binaries;
	struct pmk_arena arena;
	int write_error; /* the first; nothing is added after it */
	const char *write_failure;
	uint64_t committed_size;
	uint64_t target_cpu_ns; /* all that the target used, if the caller knows that */
	bool is_outlived;	/* the command has ended before some of its children */
};

/*
 * Opens the sampler, and a file that does not have its name yet: pmk_writer_publish() gives it
 * that. Close the recorder also after a failure.
 */
int pmk_recorder_open(struct pmk_recorder *recorder, const char *path, const char *events,
		      const struct pmk_options *target, const struct pmk_sampling *sampling);

/* Moves what the buffers hold into the file. If that fails, sampling stops; the file stays whole.
 */
int pmk_recorder_flush(struct pmk_recorder *recorder);

/*
 * Stops, and stores the rest, the verdicts and the command line. Unless the counters cannot be
 * read, *summary is set, also if a write has failed.
 */
int pmk_recorder_finish(struct pmk_recorder *recorder, char *const *arguments,
			const struct pmk_sample_summary **summary);

int pmk_recorder_close(struct pmk_recorder *recorder);

#endif
