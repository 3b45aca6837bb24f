/* SPDX-License-Identifier: MIT */
/* The first pass over a perf.data file: every record but the samples. */
#include "profile/perf_history.h"

#include "base/text.h"
#include "base/util.h"
#include "profile/perf_sample.h"

#include <stdlib.h>

enum {
	RECORD_ATTR = 64,
	RECORD_FEATURE = 80,
	MISC_MMAP_BUILD_ID = 1 << 14,
};

struct history {
	struct pmk_perf_file *file;
	struct pmk_change *changes;
	size_t count;
	uint64_t time; /* of the current record */
};

static void add_change(struct history *history, struct pmk_change change)
{
	change.time = history->time;
	change.order = history->count;
	PMK_APPEND(history->changes, history->count, change);
}

static void note_kernel(struct pmk_profile *profile, const struct pmk_change *map)
{
	const char *symbol = map->text + strlen(PMK_KERNEL_NAME);

	if (pmk_starts_with(map->text, PMK_KERNEL_NAME) && *symbol) {
		profile->origin.anchor = symbol;
		profile->origin.anchor_address = map->offset;
	}
}

static void read_mapping(struct history *history, struct pmk_record *record)
{
	struct pmk_change map = { .kind = PMK_CHANGE_MAP };
	struct pmk_cursor *body = &record->body;
	unsigned int misc = record->header.misc, mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;

	map.pid = pmk_take_u32(body);
	map.tid = pmk_take_u32(body);
	map.start = pmk_take_u64(body);
	map.size = pmk_take_u64(body);
	map.offset = pmk_take_u64(body);
	if (record->header.type == PERF_RECORD_MMAP2) {
		uint8_t identity[4 + PMK_MAX_BUILD_ID]; /* a build id, or else a device and inode */

		pmk_take_copy(body, identity, sizeof(identity));
		pmk_take_u64(body);
		if (misc & MISC_MMAP_BUILD_ID)
			map.build_id.size = PMK_MIN(identity[0], PMK_MAX_BUILD_ID);
		memcpy(map.build_id.bytes, identity + 4, map.build_id.size);
	}
	map.text = pmk_profile_text(history->file->profile, pmk_take_text(body));
	if (body->has_overrun)
		return;
	if (mode == PERF_RECORD_MISC_KERNEL)
		note_kernel(history->file->profile, &map);
	else if (mode <= PERF_RECORD_MISC_USER && !(misc & PERF_RECORD_MISC_MMAP_DATA))
		add_change(history, map);
}

static void read_name(struct history *history, struct pmk_record *record)
{
	bool is_exec = record->header.misc & PERF_RECORD_MISC_COMM_EXEC;
	struct pmk_change change = { .kind = is_exec ? PMK_CHANGE_EXEC : PMK_CHANGE_NAME };

	change.pid = pmk_take_u32(&record->body);
	change.tid = pmk_take_u32(&record->body);
	change.text = pmk_profile_text(history->file->profile, pmk_take_text(&record->body));
	if (!record->body.has_overrun)
		add_change(history, change);
}

static void read_fork(struct history *history, struct pmk_record *record)
{
	struct pmk_change change = { .kind = PMK_CHANGE_FORK };

	change.pid = pmk_take_u32(&record->body);
	change.parent_pid = pmk_take_u32(&record->body);
	change.tid = pmk_take_u32(&record->body);
	change.parent_tid = pmk_take_u32(&record->body);
	/* A thread that was there before the recording comes with its own name and mappings. */
	if (!record->body.has_overrun && !(record->header.misc & PERF_RECORD_MISC_FORK_EXEC))
		add_change(history, change);
}

static struct pmk_perf_attr *attr_of(const struct pmk_perf_file *file, uint64_t number)
{
	const struct pmk_perf_id *id = pmk_perf_file_id(file, number);

	return id ? id->attr : file->attrs[0];
}

static void read_kernel_record(struct history *history, struct pmk_record *record, uint64_t index)
{
	struct pmk_perf_file *file = history->file;
	struct pmk_cursor *body = &record->body;
	struct pmk_perf_trailer trailer = pmk_perf_cut_trailer(file, record);
	struct pmk_perf_attr *attr;

	history->time = pmk_perf_file_has_times(file) ? trailer.time : index;
	switch (record->header.type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		read_mapping(history, record);
		break;
	case PERF_RECORD_COMM:
		read_name(history, record);
		break;
	case PERF_RECORD_FORK:
		read_fork(history, record);
		break;
	case PERF_RECORD_LOST:
		attr = attr_of(file, pmk_take_u64(body));
		attr->lost += pmk_take_u64(body);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		attr_of(file, trailer.id)->lost_samples += pmk_take_u64(body);
		break;
	case PERF_RECORD_THROTTLE:
		pmk_take_u64(body);
		attr_of(file, pmk_take_u64(body))->throttles++;
		break;
	default:
		body->has_overrun = false;
	}
}

static void read_tool_record(struct pmk_perf_file *file, struct pmk_record *record)
{
	struct pmk_cursor *body = &record->body;

	if (record->header.type == RECORD_ATTR) {
		pmk_perf_file_add_attr(file, *body);
	} else if (record->header.type == RECORD_FEATURE) {
		uint64_t feature = pmk_take_u64(body);

		pmk_perf_file_add_feature(file, feature, *body);
	} else if (record->header.type == PMK_RECORD_BUILD_ID) {
		pmk_perf_file_add_feature(
			file, PMK_FEATURE_BUILD_IDS,
			(struct pmk_cursor){ .at = body->at - sizeof(record->header),
					     .left = record->header.size });
	}
}

static int compare_changes(const void *left, const void *right)
{
	const struct pmk_change *a = left, *b = right;

	return a->time != b->time ? pmk_order(a->time, b->time) : pmk_order(a->order, b->order);
}

uint64_t pmk_perf_read_history(struct pmk_perf_file *file, struct pmk_tasks *tasks)
{
	struct pmk_perf_stream stream = { .file = file };
	struct history history = { .file = file };
	struct pmk_record record;
	uint64_t damaged_bytes = 0;

	for (uint64_t index = 0; pmk_perf_stream_next(&stream, &record); index++) {
		if (record.header.type >= RECORD_ATTR)
			read_tool_record(file, &record);
		else if (record.header.type != PERF_RECORD_SAMPLE && file->attr_count)
			read_kernel_record(&history, &record, index);
		if (record.body.has_overrun)
			damaged_bytes += record.header.size;
	}
	pmk_perf_stream_free(&stream);
	pmk_sort(history.changes, history.count, sizeof(*history.changes), compare_changes);
	for (size_t i = 0; i < history.count; i++) {
		struct pmk_change *change = &history.changes[i];

		if (change->kind == PMK_CHANGE_MAP && !change->build_id.size)
			change->build_id = pmk_perf_file_build_id(file, change->text);
		pmk_tasks_apply(tasks, change);
	}
	free(history.changes);
	return damaged_bytes;
}
