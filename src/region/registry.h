/* SPDX-License-Identifier: MIT */
/* The threads that use regions, and what is kept of those that have exited. */
#ifndef PMUKIT_REGION_REGISTRY_H
#define PMUKIT_REGION_REGISTRY_H

#include "region/thread.h"

/* Sets up the calling thread's regions, and returns them; NULL, with a message, if it cannot. */
struct pmk_region_thread *pmk_registry_join(void);

/* The thread's tally of a name that it has not used before. Fails with a warning. */
int pmk_registry_add_tally(struct pmk_region_thread *thread, const char *name,
			   struct pmk_tally **tally);

/* Keeps pmk_error() as a warning for the report, and returns `error`. */
int pmk_registry_warn(int error);

/* In the child of a fork: whether an end belongs to a call that its parent began. */
bool pmk_registry_ends_inherited_call(void);

#endif
