/* SPDX-License-Identifier: MIT */
/* One thread's regions. Only that thread changes them; others read under the registry's lock. */
#ifndef PMUKIT_REGION_THREAD_H
#define PMUKIT_REGION_THREAD_H

#include "base/names.h"
#include "count/registers.h"

/* Of one event, or of the clock. */
struct pmk_spread {
	uint64_t total, min, max;
};

/* What only the rarer calls add to, for each event. */
struct pmk_extras {
	uint64_t gap_ns;    /* running time that was not counted */
	uint64_t recursive; /* the part of the total that an outer call of the region also has */
};

/* All of a tally that a reset clears. Other threads copy it as words, under `sequence`. */
struct pmk_sums {
	uint64_t calls;
	uint64_t inner_calls; /* of any region, inside this one */
	uint64_t recursive_calls;
	uint64_t recursive_ticks;
	uint64_t off_cpu_ns;
	struct pmk_spread ticks;
	struct pmk_spread events[]; /* followed by as many struct pmk_extras */
};

struct pmk_tally {
	const char *name; /* NULL if calls are not to be recorded */
	const char *parent;
	struct pmk_tally *next;
	unsigned int open_calls;
	unsigned int
		wants_reset; /* set by any thread; the owner clears the sums when it next writes */
	uint64_t sequence;   /* odd while the sums are being written */
	struct pmk_sums *sums;
};

/* The counters at one moment. */
struct pmk_mark {
	struct pmk_thread_clock clock; /* if read from registers */
	uint64_t ticks;
	struct pmk_reading *readings; /* if read by system calls, which the clock then says */
	uint64_t values[];
};

/* As a clock's gap, this says that the mark has readings in place of a clock. */
#define PMK_CLOCK_UNUSED UINT64_MAX

/* An open call. Its mark follows it in memory. */
struct pmk_frame {
	const char *key; /* the literal that began it, or else the tally's name */
	struct pmk_tally *tally;
	uint64_t calls_before;
} __attribute__((aligned(8)));

enum {
	PMK_LITERAL_CACHE_SIZE = 256
};

struct pmk_region_thread {
	struct pmk_registers *registers;
	size_t event_count;
	struct pmk_frame *top;
	size_t frame_bytes;
	struct pmk_frame *last_frame;
	struct pmk_mark *now;
	uint64_t calls; /* that have ended, of any region */
	struct pmk_literal {
		const char *address;
		struct pmk_tally *tally;
	} literals[PMK_LITERAL_CACHE_SIZE];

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

/* NULL until the thread's first region. */
extern _Thread_local struct pmk_region_thread *pmk_own_regions
	__attribute__((visibility("hidden")));

static inline struct pmk_mark *pmk_mark_of(const struct pmk_frame *frame)
{
	return (struct pmk_mark *)(frame + 1);
}

static inline struct pmk_frame *pmk_frame_at(const struct pmk_region_thread *thread,
					     const struct pmk_frame *frame, ptrdiff_t offset)
{
	return (struct pmk_frame *)((char *)frame + offset * (ptrdiff_t)thread->frame_bytes);
}

static inline struct pmk_extras *pmk_extras_of(struct pmk_sums *sums, size_t event_count)
{
	return (struct pmk_extras *)&sums->events[event_count];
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
void pmk_sums_clear(struct pmk_sums *sums, size_t event_count);

/* Measures `own_cost` and `outer_cost`, with the thread already in pmk_own_regions. */
void pmk_region_calibrate(struct pmk_region_thread *thread);

/* Adds the thread's regions to a result: to their totals, and as the part with this thread id. */
void pmk_region_thread_collect(const struct pmk_region_thread *thread, struct pmk_result *result,
			       int tid);

#endif
