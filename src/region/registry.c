/* SPDX-License-Identifier: MIT */
/* The threads that use regions, and what is kept of those that have exited. */
#include "region/registry.h"

#include "base/error.h"
#include "base/lock.h"
#include "count/poller.h"
#include "region/report.h"
#include "result/merge.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A service may go through threads for ever, so only the first few stay apart. */
enum {
	MOST_EXITED_THREADS = 64,
	MOST_WARNINGS = 32
};

_Thread_local struct pmk_region_thread *pmk_own_regions PMK_FAST_TLS;
static _Thread_local size_t inherited_calls;

static struct pmk_lock mutex = { .mutex = PTHREAD_MUTEX_INITIALIZER };
static pthread_key_t exit_key;
static bool has_exit_key;
static struct pmk_region_thread *threads;
static struct pmk_result *kept; /* exited threads' regions, and warnings; or NULL */
static size_t exited_threads;

static void lock(void)
{
	pmk_lock(&mutex);
}

static void unlock(void)
{
	pmk_unlock(&mutex);
}

static struct pmk_result *keep(void)
{
	if (!kept)
		kept = pmk_result_new();
	return kept;
}

static void forget_kept(void)
{
	pmk_result_free(kept);
	kept = NULL;
	exited_threads = 0;
}

int pmk_registry_warn(int error)
{
	lock();
	if (keep())
		pmk_result_warn(kept, kept->warning_count < MOST_WARNINGS
					      ? pmk_error()
					      : "there were more warnings than are kept");
	unlock();
	return error;
}

static void warn_of_open_calls(const struct pmk_region_thread *thread)
{
	for (const struct pmk_frame *frame = thread->top; frame != thread->bottom;
	     frame = pmk_frame_at(thread, frame, -1))
		if (frame->tally->name)
			pmk_registry_warn(pmk_fail(
				EINVAL, "a call of region '%s' never ended, and is left out",
				frame->tally->name));
}

static void retire(void *exiting)
{
	struct pmk_region_thread *thread = exiting;
	struct pmk_region_thread **link = &threads;

	/* A thread that returns with a cancellation pending would act on it in here. */
	pmk_defer_cancel();
	warn_of_open_calls(thread);
	pmk_own_regions = NULL;
	lock();
	while (*link != thread)
		link = &(*link)->next;
	*link = thread->next;
	if (keep())
		pmk_region_thread_collect(thread, kept,
					  exited_threads++ < MOST_EXITED_THREADS ? thread->tid : 0);
	unlock();
	pmk_region_thread_free(thread);
}

/* The inherited counters go on counting the parent, and its totals are for it to report. */
static void start_afresh_in_child(void)
{
	const struct pmk_region_thread *own = pmk_own_regions;

	if (own)
		inherited_calls += ((char *)own->top - (char *)own->bottom) / own->frame_bytes;
	pmk_own_regions = NULL;
	if (has_exit_key)
		pthread_setspecific(exit_key, NULL);
	while (threads) {
		struct pmk_region_thread *thread = threads;

		threads = thread->next;
		pmk_region_thread_free(thread);
	}
	forget_kept();
	unlock();
}

bool pmk_registry_ends_inherited_call(void)
{
	if (!inherited_calls)
		return false;
	inherited_calls--;
	return true;
}

static void report_at_exit(void)
{
	if (pmk_own_regions)
		warn_of_open_calls(pmk_own_regions);
	pmk_region_report();
}

static void set_up_process(void)
{
	has_exit_key = pthread_key_create(&exit_key, retire) == 0;
	/* A child's handlers run in the order of registering, and ours needs their locks. */
	pmk_host_guard_forks();
	pmk_poller_guard_forks();
	pthread_atfork(lock, unlock, start_afresh_in_child);
	if (pmk_region_report_is_wanted())
		atexit(report_at_exit);
	if (pmk_region_choose_metrics())
		pmk_registry_warn(-EINVAL);
}

static struct pmk_region_thread *join(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct pmk_region_thread **link = &threads;
	struct pmk_region_thread *thread;
	const char *problem;

	pthread_once(&once, set_up_process);
	thread = pmk_region_thread_new(pmk_region_events(), &problem);
	if (!thread) {
		pmk_registry_warn(pmk_out_of_memory());
		return NULL;
	}
	if (problem)
		pmk_registry_warn(pmk_fail(EINVAL, "regions have calls and time, but no events: %s",
					   problem));
	pmk_own_regions = thread;
	pmk_region_calibrate(thread);
	lock();
	while (*link)
		link = &(*link)->next;
	*link = thread;
	unlock();
	if (has_exit_key)
		pthread_setspecific(exit_key, thread);
	return thread;
}

/* Marking code must not change what it does: not its errno, nor where it can be cancelled. */
struct pmk_region_thread *pmk_registry_join(void)
{
	int saved_errno = errno, cancel_state = pmk_defer_cancel();
	struct pmk_region_thread *thread = join();

	pmk_allow_cancel(cancel_state);
	errno = saved_errno;
	return thread;
}

static struct pmk_tally *append_tally(struct pmk_region_thread *thread, const char *name)
{
	struct pmk_tally *tally = pmk_tally_new(thread, name);

	if (!tally || pmk_names_add(&thread->names, tally->name, tally))
		return NULL;
	tally->parent = thread->top->tally->name;
	*thread->last_tally = tally;
	thread->last_tally = &tally->next;
	return tally;
}

int pmk_registry_add_tally(struct pmk_region_thread *thread, const char *name,
			   struct pmk_tally **tally)
{
	if (!*name || strnlen(name, PMK_REGION_MAX_NAME + 1) > PMK_REGION_MAX_NAME)
		return pmk_registry_warn(
			pmk_fail(EINVAL, "a region's name must have 1 to %d bytes: '%.40s'",
				 PMK_REGION_MAX_NAME, name));
	if (thread->names.count == PMK_REGION_MAX_NAMES)
		return pmk_registry_warn(pmk_fail(ENOSPC,
						  "a thread passed the limit of %d region names",
						  PMK_REGION_MAX_NAMES));
	/* Locked while the table grows, too: the child of another thread's fork frees it. */
	lock();
	*tally = append_tally(thread, name);
	unlock();
	return *tally ? 0 : pmk_registry_warn(pmk_out_of_memory());
}

int pmk_regions_snapshot(struct pmk_result **result)
{
	struct pmk_result *regions;

	if (!result)
		return pmk_fail(EINVAL, "pmk_regions_snapshot() needs a place for the result");
	regions = pmk_result_new();
	lock();
	for (const struct pmk_region_thread *thread = threads; regions && thread;
	     thread = thread->next)
		pmk_region_thread_collect(thread, regions, thread->tid);
	if (regions && kept) {
		pmk_result_add_regions(regions, kept);
		pmk_result_arena(regions)->failed |= pmk_result_arena(kept)->failed;
	}
	unlock();
	return pmk_result_finish(regions, pmk_region_add_metrics(regions), result);
}

void pmk_regions_reset(void)
{
	lock();
	for (const struct pmk_region_thread *thread = threads; thread; thread = thread->next)
		for (struct pmk_tally *tally = thread->first_tally; tally; tally = tally->next)
			PMK_STORE(tally->wants_reset, 1);
	forget_kept();
	unlock();
}
