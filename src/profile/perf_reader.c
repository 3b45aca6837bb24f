/* SPDX-License-Identifier: MIT */
/* Reads perf.data, ours or perf's: first its history, and then its samples. */
#include "base/cpuset.h"
#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "profile/callers.h"
#include "profile/perf_history.h"
#include "profile/readers.h"

struct reader {
	struct pmk_perf_file file;
	struct pmk_tasks tasks;
	struct pmk_perf_stream stream;
	struct pmk_stack_builder builder;
	uint64_t damaged_bytes;
	uint64_t first_time;
	uint64_t last_time;
};

/* With `perf record -e '{a,b}:S'`, a member's period is the growth of its count. */
static void add_group(struct reader *reader, struct pmk_perf_sample *sample)
{
	struct pmk_stack_draft *draft = &reader->builder.draft;

	while (sample->group.left) {
		struct pmk_cursor member = pmk_take_part(&sample->group, sample->member_size, 1);
		uint64_t count = pmk_take_u64(&member);
		struct pmk_perf_id *id = pmk_perf_file_id(&reader->file, pmk_take_u64(&member));

		if (!id || !id->attr->event || count <= id->last_count)
			continue;
		draft->key.event = id->attr->event;
		pmk_profile_add(reader->file.profile, draft,
				(struct pmk_tally){ 1, count - id->last_count });
		id->last_count = count;
	}
}

static void add_sample(struct reader *reader, struct pmk_perf_sample *sample, uint64_t index)
{
	const struct pmk_perf_file *file = &reader->file;
	uint64_t time = pmk_perf_file_has_times(file) ? sample->time : index;
	struct pmk_view view = pmk_tasks_view(&reader->tasks, sample->pid, time);
	struct pmk_stack_key *key = &reader->builder.draft.key;

	reader->first_time = PMK_MIN(reader->first_time, sample->time);
	reader->last_time = PMK_MAX(reader->last_time, sample->time);
	key->event = sample->attr->event;
	key->thread = pmk_tasks_thread(&reader->tasks, sample->pid, sample->tid, time);
	key->core_type = sample->attr->core_type;
	if (file->core_types && sample->cpu < PMK_MAX_CPUS && file->core_types[sample->cpu])
		key->core_type = file->core_types[sample->cpu];
	pmk_build_stack(&reader->builder, &view, sample);
	if (sample->group.left)
		add_group(reader, sample);
	else
		pmk_profile_add(file->profile, &reader->builder.draft,
				(struct pmk_tally){ 1, sample->period });
}

static void read_samples(struct reader *reader)
{
	struct pmk_perf_sample sample;
	struct pmk_record record;

	reader->first_time = UINT64_MAX;
	for (uint64_t index = 0; pmk_perf_stream_next(&reader->stream, &record); index++) {
		if (record.header.type != PERF_RECORD_SAMPLE)
			continue;
		if (!pmk_perf_sample_parse(&reader->file, &record, &sample))
			reader->damaged_bytes += record.header.size;
		else if (sample.attr->event)
			add_sample(reader, &sample, index);
	}
	reader->damaged_bytes += reader->stream.damaged_bytes;
	reader->file.profile->origin.duration_ns =
		pmk_excess(reader->last_time, reader->first_time);
}

static void report_damage(const struct reader *reader)
{
	const struct pmk_perf_file *file = &reader->file;
	struct pmk_profile *profile = file->profile;

	if (reader->stream.error)
		pmk_profile_doubt(profile, NULL, PMK_PARTIAL, "file-damaged",
				  "the rest of the file cannot be read: %s",
				  strerror(reader->stream.error));
	else if (file->is_unfinished)
		pmk_profile_doubt(
			profile, NULL, PMK_PARTIAL, "recording-unfinished",
			"the recorder did not finish the file; this is what it had written");
	else if (file->data.offset + file->data.size > file->size)
		pmk_profile_doubt(profile, NULL, PMK_PARTIAL, "file-truncated",
				  "the file is truncated: it holds %s of %s bytes of records",
				  pmk_grouped(pmk_excess(file->size, file->data.offset)).text,
				  pmk_grouped(file->data.size).text);
	else if (reader->stream.ends_early)
		pmk_profile_doubt(profile, NULL, PMK_PARTIAL, "file-truncated",
				  "the file is truncated or damaged: its last record is cut off");
	else if (file->lacks_features)
		pmk_profile_warn(
			profile, "file-truncated",
			"the file is truncated or damaged behind its last sample: names of "
			"events and build ids may be missing");
	if (reader->damaged_bytes)
		pmk_profile_doubt(profile, NULL, PMK_PARTIAL, "file-damaged",
				  "the file is damaged: %s bytes of records were skipped",
				  pmk_grouped(reader->damaged_bytes).text);
	if (file->has_bad_ledger)
		pmk_profile_doubt(profile, NULL, PMK_PARTIAL, "file-damaged",
				  "the stored status is damaged, or is from a newer pmukit");
}

static int read_file(struct reader *reader)
{
	struct pmk_perf_file *file = &reader->file;
	int error = pmk_perf_file_open(file);

	if (error)
		return error;
	reader->damaged_bytes = pmk_perf_read_history(file, &reader->tasks);
	pmk_perf_file_make_events(file);
	if (!file->profile->events.count)
		return pmk_fail(EBADMSG, "is truncated or damaged: it describes no sampled event");
	pmk_stack_builder_init(&reader->builder, file, &reader->tasks);
	read_samples(reader);
	report_damage(reader);
	pmk_perf_file_judge_events(file);
	pmk_stack_builder_finish(&reader->builder);
	return 0;
}

int pmk_read_perf_data(struct pmk_profile *profile, int fd, uint64_t size)
{
	struct reader reader = {
		.file = { .profile = profile, .fd = fd, .size = size },
		.tasks = { .profile = profile },
		.stream = { .file = &reader.file },
	};
	int error = read_file(&reader);

	pmk_perf_stream_free(&reader.stream);
	pmk_tasks_free(&reader.tasks);
	pmk_perf_file_free(&reader.file);
	return error;
}
