/* SPDX-License-Identifier: MIT */
/* The kinds of file that a profile is read from. A message is to follow the file's name. */
#ifndef PMUKIT_PROFILE_READERS_H
#define PMUKIT_PROFILE_READERS_H

#include "profile/profile.h"

#include <stdio.h>

int pmk_read_perf_data(struct pmk_profile *profile, int fd, uint64_t size);

/* The output of pmk_drv_dump(), anywhere within a console's log. */
int pmk_read_dump(struct pmk_profile *profile, FILE *log);

#endif
