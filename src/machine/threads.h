/* SPDX-License-Identifier: MIT */
/* The threads of running processes. */
#ifndef PMUKIT_MACHINE_THREADS_H
#define PMUKIT_MACHINE_THREADS_H

#include "base/arena.h"

#include <sys/types.h>

/* A set, in rising order. Empty when zeroed. */
struct pmk_threads {
	size_t count;
	pid_t *tids;
};

void pmk_threads_add(struct pmk_arena *arena, struct pmk_threads *threads, pid_t tid);
bool pmk_threads_has(const struct pmk_threads *threads, pid_t tid);

/* Adds the threads that the process has now. Returns false if there is no such process. */
bool pmk_threads_add_process(struct pmk_arena *arena, struct pmk_threads *threads, pid_t pid);

/* The thread's name, or NULL if it is gone. */
const char *pmk_thread_name(struct pmk_arena *arena, pid_t tid);

/* Whether the thread exists and has not ended. */
bool pmk_thread_is_alive(pid_t tid);

pid_t pmk_own_tid(void);

#endif
