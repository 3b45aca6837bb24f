/* SPDX-License-Identifier: MIT */
/* Small things that every part uses. */
#ifndef PMUKIT_BASE_UTIL_H
#define PMUKIT_BASE_UTIL_H

#include <stdint.h>
#include <time.h>

#define PMK_ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PMK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PMK_MAX(a, b) ((a) > (b) ? (a) : (b))

#define PMK_NS_PER_MS UINT64_C(1000000)
#define PMK_NS_PER_S UINT64_C(1000000000)

/* a - b, or 0 if b is larger. */
static inline uint64_t pmk_excess(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

static inline uint64_t pmk_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * PMK_NS_PER_S + (uint64_t)now.tv_nsec;
}

static inline struct timespec pmk_timespec(uint64_t ns)
{
	return (struct timespec){ .tv_sec = ns / PMK_NS_PER_S, .tv_nsec = ns % PMK_NS_PER_S };
}

#endif
