/* SPDX-License-Identifier: MIT */
/* What a perf.data file says about itself: its attributes, its features and our ledger. */
#ifndef PMUKIT_PROFILE_PERF_FILE_H
#define PMUKIT_PROFILE_PERF_FILE_H

#include "profile/cursor.h"
#include "profile/format.h"
#include "profile/profile.h"

#include <linux/perf_event.h>

struct pmk_perf_attr {
	struct perf_event_attr attr;
	const char *name;		       /* NULL if the file gives none */
	const struct pmk_ledger_event *ledger; /* NULL in perf's files */
	struct pmk_profile_event *event; /* NULL for one that only carries side-band records */
	const char *core_type;		 /* that its PMU serves */
	uint64_t lost;			 /* by the LOST records */
	uint64_t lost_samples;		 /* by the LOST_SAMPLES records, which repeat those */
	uint64_t throttles;
};

struct pmk_perf_id {
	struct pmk_perf_attr *attr;
	uint64_t last_count; /* where samples carry the counts of their group */
	uint64_t id;
};

struct pmk_perf_pmu {
	uint32_t type;
	const char *name;
};

/* Set the first three fields and zero the rest. */
struct pmk_perf_file {
	struct pmk_profile *profile;
	int fd;
	uint64_t size;

	struct pmk_file_section data; /* it may reach past the end of a truncated file */
	bool is_unfinished;	      /* the recorder never wrote the size of the data */
	bool lacks_features;	      /* the header promises more than can be read */
	bool has_bad_ledger;

	struct pmk_perf_attr **attrs;
	size_t attr_count;
	struct pmk_pool ids;
	struct pmk_pool build_ids;
	struct pmk_perf_pmu *pmus;
	size_t pmu_count;
	const char *cpu_id;

	struct pmk_ledger ledger; /* zeroed in perf's files */
	const char **core_types;  /* by the ledger, for each of PMK_MAX_CPUS; or NULL */
};

/* Fails if no sample could be read from the file. */
int pmk_perf_file_open(struct pmk_perf_file *file);
void pmk_perf_file_free(struct pmk_perf_file *file);

/* NULL if no attribute has this id. */
struct pmk_perf_id *pmk_perf_file_id(const struct pmk_perf_file *file, uint64_t id);

/* The file's build id for a path; unknown if it has none. */
struct pmk_build_id pmk_perf_file_build_id(const struct pmk_perf_file *file, const char *path);

/* A file that was written to a pipe has these among its records. */
void pmk_perf_file_add_attr(struct pmk_perf_file *file, struct pmk_cursor attr_and_ids);
void pmk_perf_file_add_feature(struct pmk_perf_file *file, uint64_t feature,
			       struct pmk_cursor body);

/* Gives the attributes their events, once all that names them has been read. */
void pmk_perf_file_make_events(struct pmk_perf_file *file);

/* Gives the events their status, once the samples have been read. */
void pmk_perf_file_judge_events(struct pmk_perf_file *file);

#endif
