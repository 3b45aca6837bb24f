/* SPDX-License-Identifier: MIT */
/* A mutex whose holder cannot be cancelled, which would leave it locked for ever. */
#ifndef PMUKIT_BASE_LOCK_H
#define PMUKIT_BASE_LOCK_H

#include <pthread.h>

struct pmk_lock {
	pthread_mutex_t mutex;
	int cancel_state; /* the holder's */
};

/* Returns what to give to pmk_allow_cancel(). */
static inline int pmk_defer_cancel(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return state;
}

static inline void pmk_allow_cancel(int state)
{
	pthread_setcancelstate(state, &state);
}

static inline void pmk_lock(struct pmk_lock *lock)
{
	int state = pmk_defer_cancel();

	pthread_mutex_lock(&lock->mutex);
	lock->cancel_state = state;
}

static inline void pmk_unlock(struct pmk_lock *lock)
{
	int state = lock->cancel_state;

	pthread_mutex_unlock(&lock->mutex);
	pmk_allow_cancel(state);
}

#endif
