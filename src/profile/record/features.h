/* SPDX-License-Identifier: MIT */
/* The sections behind a finished profile's data: build ids, the machine, the events' names. */
#ifndef PMUKIT_PROFILE_RECORD_FEATURES_H
#define PMUKIT_PROFILE_RECORD_FEATURES_H

#include "profile/record/binaries.h"
#include "profile/record/writer.h"

/* `arguments` is the recorder's command line from "record" on, and ends with NULL. */
int pmk_write_features(struct pmk_writer *writer, const pmk_sampler *sampler,
		       const struct pmk_recorded_binaries *binaries, char *const *arguments);

#endif
