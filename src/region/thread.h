/* SPDX-License-Identifier: MIT */
/* One thread's regions. Only that thread changes them; others read under the registry's lock. */
#ifndef PMUKIT_REGION_THREAD_H
#define PMUKIT_REGION_THREAD_H

#include "base/names.h"
#include "count/registers.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/*
 * Words that one thread writes while another may read them. GCC spends an instruction more on a
 * relaxed atomic than on a volatile access, so those are kept for ThreadSanitizer, which needs
 * them.
 */
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#define PMK_LOAD(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define PMK_STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELAXED)
#else
#define PMK_LOAD(word) (*(const volatile __typeof__(word) *)&(word))
#define PMK_STORE(word, value) (*(volatile __typeof__(word) *)&(word) = (value))
#endif

/* Of one event, or of the clock. */
struct pmk_spread {
	uint64_t total, min, max;
};

/* What only the rarer calls add to, for each event. */
struct pmk_extras {
	uint64_t gap_ns;    /* running time that was not counted */
	uint64_t recursive; /* the part of the total that an outer call of the region also has */
};

/* What calls add to. It is followed by a spread for each event, and then by the extras of each. */
struct pmk_sums {
	uint64_t first_sequence; /* the tally's when these were cleared */
	uint64_t inner_calls;	 /* of any region, inside this one */
	uint64_t recursive_calls;
	uint64_t recursive_ticks;
	/* Of the calls that were not plain, whose running time is not their elapsed time. */
	uint64_t timed_ticks;
	uint64_t timed_on_cpu_ns;
	struct pmk_spread ticks;
};

struct pmk_tally {
	uint64_t sequence; /* odd while the sums are being written; so each call adds two */
	const char *name;  /* NULL if calls are not to be recorded */
	const char *parent;
	struct pmk_tally *next;
	const struct pmk_frame *outermost; /* of its open calls, or NULL */
	unsigned int
		wants_reset; /* set by any thread; the owner clears the sums when it next writes */
	struct pmk_sums sums;
};

/* The counters at one moment. */
struct pmk_mark {
	struct pmk_thread_clock clock; /* if read from registers */
	uint64_t ticks;
	struct pmk_times *times; /* if read by system calls, which the clock then says */
	uint64_t values[];
};

/* As a clock's gap, this says that the mark has each event's times in place of a clock. */
#define PMK_CLOCK_UNUSED UINT64_MAX

/* An open call. Its mark follows it in memory. */
struct pmk_frame {
	const char *key; /* the name that began it, unless its end must take the general path */
	struct pmk_tally *tally;
	uint64_t calls_before;
};

enum {
	PMK_LITERAL_CACHE_SIZE = 256
};

struct pmk_region_thread {
	struct pmk_registers *registers;
	uint64_t *values_now; /* those of `now` */
	struct pmk_frame *top;
	size_t frame_bytes;
	struct pmk_frame *last_frame;
	uint64_t calls; /* that have ended, of any region */
	size_t event_count;
	struct pmk_literal {
		const char *address;
		struct pmk_tally *tally;
	} literals[PMK_LITERAL_CACHE_SIZE];

	struct pmk_mark *now;
	struct pmk_frame *bottom; /* no call: the top when none is open */
	size_t calls_too_deep;	  /* open, beyond the last frame */
	struct pmk_tally discard;
	struct pmk_names names;
	struct pmk_tally *first_tally, **last_tally;

	/* By event: what an empty call counts itself, and what it adds to a call around it. */
	uint64_t *own_cost, *outer_cost;

	pmk_counters
		*counters; /* NULL if they could not be opened: calls and time are still kept */
	pid_t tid;
	struct pmk_arena arena;
	struct pmk_region_thread *next;
};

/* glibc keeps room for this faster model also in a library that is loaded late; musl does not. */
#ifdef __GLIBC__
#define PMK_FAST_TLS __attribute__((tls_model("initial-exec")))
#else
#define PMK_FAST_TLS
#endif

/* NULL until the thread's first region. */
extern _Thread_local struct pmk_region_thread *pmk_own_regions PMK_FAST_TLS;

static inline struct pmk_mark *pmk_mark_of(const struct pmk_frame *frame)
{
	return (struct pmk_mark *)(frame + 1);
}

static inline struct pmk_frame *pmk_frame_at(const struct pmk_region_thread *thread,
					     const struct pmk_frame *frame, ptrdiff_t offset)
{
	return (struct pmk_frame *)((char *)frame + offset * (ptrdiff_t)thread->frame_bytes);
}

static inline struct pmk_spread *pmk_spreads_of(struct pmk_sums *sums)
{
	return (struct pmk_spread *)(sums + 1);
}

static inline struct pmk_extras *pmk_extras_of(struct pmk_sums *sums, size_t event_count)
{
	return (struct pmk_extras *)&pmk_spreads_of(sums)[event_count];
}

static inline size_t pmk_sums_bytes(size_t event_count)
{
	return sizeof(struct pmk_sums) +
	       event_count * (sizeof(struct pmk_spread) + sizeof(struct pmk_extras));
}

static inline struct pmk_literal *pmk_literal_slot(struct pmk_region_thread *thread,
						   const char *name)
{
	return &thread->literals[(uintptr_t)name / 4 % PMK_LITERAL_CACHE_SIZE];
}

/* NULL if out of memory. It opens the counters; if that fails, `problem` says why. */
struct pmk_region_thread *pmk_region_thread_new(const char *events, const char **problem);
void pmk_region_thread_free(struct pmk_region_thread *thread);

/* A tally that is in no list yet, or NULL. */
struct pmk_tally *pmk_tally_new(struct pmk_region_thread *thread, const char *name);

/* Word by word, so that it may race with a reader. */
void pmk_sums_clear(struct pmk_sums *sums, size_t event_count, uint64_t sequence);

/* Measures `own_cost` and `outer_cost`, with the thread already in pmk_own_regions. */
void pmk_region_calibrate(struct pmk_region_thread *thread);

/* Adds the thread's regions to a result: to their totals, and as the part with this thread id. */
void pmk_region_thread_collect(const struct pmk_region_thread *thread, struct pmk_result *result,
			       int tid);

#endif
