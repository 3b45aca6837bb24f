/* SPDX-License-Identifier: MIT */
/* The sections behind a finished profile's data: build ids, the machine, the events' names. */
#ifndef PMUKIT_PROFILE_RECORD_FEATURES_H
#define PMUKIT_PROFILE_RECORD_FEATURES_H

#include "profile/record/binaries.h"
#include "profile/record/writer.h"

/* As an item of the section of build ids, which also serves as a record among the data. */
void pmk_put_kernel_build_id(FILE *stream);

/* `arguments` is the recorder's command line from "record" on, and ends with NULL. */
int pmk_write_features(struct pmk_writer *writer, const pmk_sampler *sampler,
		       const struct pmk_recorded_binaries *binaries, char *const *arguments);

#endif
