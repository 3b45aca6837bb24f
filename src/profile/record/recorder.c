/* SPDX-License-Identifier: MIT */
/* A sampler and the file that it fills. */
#include "profile/record/recorder.h"

#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "profile/record/features.h"
#include "profile/record/ledger.h"
#include "profile/record/synthesize.h"

#include <stdlib.h>

/* A process spends some time before its exec and after its events have ended, which is no escape.
 */
enum {
	ESCAPED_SHARE = 4,
	ESCAPED_NS = 20000000
};

static const struct pmk_verdict unfinished = {
	PMK_PARTIAL, "recording-unfinished",
	"the recorder was killed or is still running, so the last samples are missing, and the "
	"others were not held against the counter"
};

static struct pmk_ledger *ledger_of(const struct pmk_recorder *recorder)
{
	return (struct pmk_ledger *)(recorder->writer.header + 1);
}

static void see_mapping(void *context, const struct perf_event_header *record)
{
	const struct pmk_mapping_record *mapping = (const void *)record;

	pmk_note_mapping(context, mapping, (const char *)(mapping + 1));
}

static int append(void *context, struct iovec parts[2])
{
	struct pmk_recorder *recorder = context;

	return pmk_writer_append(&recorder->writer, parts);
}

static int append_bytes(struct pmk_recorder *recorder, void *bytes, size_t size)
{
	return append(recorder, (struct iovec[2]){ { bytes, size } });
}

/* perf sorts records by time, and holds them all in memory until it sees these. */
static int end_round(struct pmk_recorder *recorder)
{
	struct perf_event_header round = { .type = PMK_RECORD_FINISHED_ROUND,
					   .size = sizeof(round) };

	return append_bytes(recorder, &round, sizeof(round));
}

static void remember_failure(struct pmk_recorder *recorder, int error)
{
	if (!error || recorder->write_error)
		return;
	recorder->write_error = error;
	recorder->write_failure = pmk_arena_copy(&recorder->arena, pmk_error());
	if (recorder->arena.failed)
		recorder->write_failure = "out of memory";
	pmk_sampler_stop(recorder->sampler);
}

static int first_failure(const struct pmk_recorder *recorder)
{
	return recorder->write_error
		       ? pmk_fail(recorder->write_error, "%s", recorder->write_failure)
		       : 0;
}

static void add_flaw_to_all(struct pmk_recorder *recorder, const struct pmk_sample_summary *summary,
			    struct pmk_verdict flaw)
{
	for (size_t i = 0; i < summary->event_count; i++)
		pmk_add_flaw(&recorder->sampler->summary_arena, summary->events[i], flaw);
}

static void add_write_failure(struct pmk_recorder *recorder,
			      const struct pmk_sample_summary *summary)
{
	if (recorder->write_error)
		add_flaw_to_all(recorder, summary,
				(struct pmk_verdict){ PMK_PARTIAL, "write-failed",
						      pmk_arena_printf(&recorder->arena,
								       "recording ended early: %s",
								       recorder->write_failure) });
}

static void add_escape(struct pmk_recorder *recorder, const struct pmk_sample_summary *summary)
{
	uint64_t used_ns = recorder->target_cpu_ns;
	uint64_t unseen_ns = pmk_excess(used_ns, summary->events[0]->enabled_ns);
	struct pmk_verdict escape = { PMK_PARTIAL, "target-escaped", NULL };

	if (recorder->write_error || unseen_ns < PMK_MAX(used_ns / ESCAPED_SHARE, ESCAPED_NS))
		return;
	escape.reason = pmk_arena_printf(
		&recorder->arena,
		"%s of the command's %s of CPU time were out of sight: the kernel ends sampling "
		"where a set-user-ID program starts; record that as its own user, or with -a",
		pmk_duration(unseen_ns).text, pmk_duration(used_ns).text);
	add_flaw_to_all(recorder, summary, escape);
}

static void note_survivors(struct pmk_recorder *recorder, const struct pmk_sample_summary *summary)
{
	for (size_t i = 0; recorder->is_outlived && i < summary->event_count; i++)
		pmk_add_note(&recorder->arena, summary->events[i],
			     "the command left processes running, and their later work is not "
			     "here; keep them in the foreground, or attach with -p");
}

static void commit(struct pmk_recorder *recorder, const struct pmk_sample_summary *summary)
{
	pmk_ledger_update(ledger_of(recorder), summary);
	remember_failure(recorder, pmk_writer_commit(&recorder->writer));
	recorder->committed_size = recorder->writer.header->data.size;
}

static int commit_unfinished(struct pmk_recorder *recorder)
{
	const struct pmk_sample_summary *summary;
	int error = pmk_sampler_glance(recorder->sampler, &summary);

	if (error < 0)
		return error;
	add_write_failure(recorder, summary);
	add_flaw_to_all(recorder, summary, unfinished);
	commit(recorder, summary);
	return first_failure(recorder);
}

static int write_what_exists(struct pmk_recorder *recorder)
{
	struct pmk_blob blob;
	int error = pmk_blob_open(&blob);

	if (error)
		return error;
	pmk_synthesize(blob.stream, recorder->sampler, &recorder->binaries);
	error = pmk_blob_close(&blob);
	if (!error)
		error = append_bytes(recorder, blob.bytes, blob.size);
	free(blob.bytes);
	return error ? error : end_round(recorder);
}

int pmk_recorder_open(struct pmk_recorder *recorder, const char *path, const char *events,
		      const struct pmk_options *target, const struct pmk_sampling *sampling)
{
	int error;

	*recorder = (struct pmk_recorder){ 0 };
	error = pmk_sampler_open_observed(
		&recorder->sampler, events, target, sampling,
		(struct pmk_observer){ see_mapping, &recorder->binaries });
	if (!error)
		error = pmk_writer_open(&recorder->writer, path, recorder->sampler,
					pmk_ledger_size(recorder->sampler));
	if (error)
		return error;
	pmk_ledger_start(ledger_of(recorder), recorder->sampler);
	error = write_what_exists(recorder);
	return error ? error : commit_unfinished(recorder);
}

/* Returns whether there is anything new to commit. */
static bool drain(struct pmk_recorder *recorder)
{
	int error;

	if (recorder->write_error)
		return false;
	error = pmk_sampler_drain(recorder->sampler, append, recorder);
	if (!error && recorder->writer.header->data.size == recorder->committed_size)
		return false;
	remember_failure(recorder, error ? error : end_round(recorder));
	return true;
}

int pmk_recorder_flush(struct pmk_recorder *recorder)
{
	return drain(recorder) ? commit_unfinished(recorder) : first_failure(recorder);
}

int pmk_recorder_finish(struct pmk_recorder *recorder, char *const *arguments,
			const struct pmk_sample_summary **summary)
{
	int error = pmk_sampler_stop(recorder->sampler);

	*summary = NULL;
	drain(recorder);
	if (error >= 0)
		error = pmk_sampler_summarize(recorder->sampler, summary);
	if (error < 0)
		return error;
	add_write_failure(recorder, *summary);
	add_escape(recorder, *summary);
	note_survivors(recorder, *summary);
	/* All samples are there without the features, so their failure spoils no verdict. */
	remember_failure(recorder, pmk_write_features(&recorder->writer, recorder->sampler,
						      &recorder->binaries, arguments));
	commit(recorder, *summary);
	return first_failure(recorder);
}

int pmk_recorder_close(struct pmk_recorder *recorder)
{
	pmk_sampler_close(recorder->sampler);
	pmk_recorded_binaries_free(&recorder->binaries);
	pmk_arena_free(&recorder->arena);
	return pmk_writer_close(&recorder->writer);
}
