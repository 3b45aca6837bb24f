/* SPDX-License-Identifier: MIT */
/* The fields of a sample, and of the trailer that dates every other record. */
#include "profile/perf_sample.h"

/* Newer than the kernel headers of some distributions. */
enum {
	FORMAT_LOST = 1 << 4,
	BRANCH_HARDWARE_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
};

#define FIELDS_BEFORE_ID (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define FIELDS_OF_TRAILER                                                              \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
/* The others come last, and a profile has no use for them. */
#define FIELDS_PARSED (((PERF_SAMPLE_STACK_USER << 1) - 1) | PERF_SAMPLE_IDENTIFIER)

static unsigned int count_of(uint64_t bits)
{
	return __builtin_popcountll(bits);
}

/* All of a file's attributes keep the id in one place. NULL if it is unknown. */
static struct pmk_perf_attr *attr_at(const struct pmk_perf_file *file, struct pmk_cursor body,
				     size_t word)
{
	const struct pmk_perf_id *id;

	pmk_take(&body, word, sizeof(uint64_t));
	id = pmk_perf_file_id(file, pmk_take_u64(&body));
	return id ? id->attr : NULL;
}

static struct pmk_perf_attr *attr_of_sample(const struct pmk_perf_file *file,
					    struct pmk_cursor body)
{
	uint64_t type = file->attrs[0]->attr.sample_type;

	if (file->attr_count == 1 || !(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
		return file->attrs[0];
	return attr_at(file, body,
		       type & PERF_SAMPLE_IDENTIFIER ? 0 : count_of(type & FIELDS_BEFORE_ID));
}

static void take_counts(struct pmk_cursor *body, uint64_t format, struct pmk_perf_sample *sample)
{
	uint64_t members = format & PERF_FORMAT_GROUP ? pmk_take_u64(body) : 1;
	struct pmk_cursor counts;

	sample->member_size = 8 * (1 + count_of(format & (PERF_FORMAT_ID | FORMAT_LOST)));
	pmk_take(body,
		 count_of(format &
			  (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)),
		 sizeof(uint64_t));
	counts = pmk_take_part(body, members, sample->member_size);
	if ((format & PERF_FORMAT_GROUP) && (format & PERF_FORMAT_ID))
		sample->group = counts;
}

static void skip_branches(struct pmk_cursor *body, uint64_t type)
{
	uint64_t count = pmk_take_u64(body);

	if (type & BRANCH_HARDWARE_INDEX)
		pmk_take_u64(body);
	pmk_take(body, count, (type & BRANCH_COUNTERS ? 4 : 3) * sizeof(uint64_t));
}

static void take_user_stack(struct pmk_cursor *body, struct pmk_perf_sample *sample)
{
	struct pmk_cursor room = pmk_take_part(body, pmk_take_u64(body), 1);

	if (room.left)
		sample->stack = pmk_take_part(&room, pmk_take_u64(body), 1);
}

static void take_long_fields(struct pmk_cursor *body, struct pmk_perf_sample *sample)
{
	const struct perf_event_attr *attr = &sample->attr->attr;
	uint64_t type = attr->sample_type;

	if (type & PERF_SAMPLE_READ)
		take_counts(body, attr->read_format, sample);
	if (type & PERF_SAMPLE_CALLCHAIN)
		sample->chain = pmk_take_part(body, pmk_take_u64(body), sizeof(uint64_t));
	if (type & PERF_SAMPLE_RAW)
		pmk_take(body, pmk_take_u32(body), 1);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		skip_branches(body, attr->branch_sample_type);
	if (type & PERF_SAMPLE_REGS_USER)
		sample->register_abi = pmk_take_u64(body);
	if (sample->register_abi)
		sample->registers =
			pmk_take_part(body, count_of(attr->sample_regs_user), sizeof(uint64_t));
	if (type & PERF_SAMPLE_STACK_USER)
		take_user_stack(body, sample);
}

bool pmk_perf_sample_parse(const struct pmk_perf_file *file, const struct pmk_record *record,
			   struct pmk_perf_sample *sample)
{
	struct pmk_cursor body = record->body;
	uint64_t type;

	*sample = (struct pmk_perf_sample){
		.attr = attr_of_sample(file, body),
		.mode = record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK,
		.pid = -1,
		.tid = -1,
		.cpu = UINT32_MAX,
	};
	if (!sample->attr)
		return false;
	type = sample->attr->attr.sample_type;
	if (type & PERF_SAMPLE_IDENTIFIER)
		pmk_take_u64(&body);
	if (type & PERF_SAMPLE_IP)
		sample->ip = pmk_take_u64(&body);
	if (type & PERF_SAMPLE_TID) {
		sample->pid = pmk_take_u32(&body);
		sample->tid = pmk_take_u32(&body);
	}
	if (type & PERF_SAMPLE_TIME)
		sample->time = pmk_take_u64(&body);
	pmk_take(&body,
		 count_of(type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)),
		 sizeof(uint64_t));
	if (type & PERF_SAMPLE_CPU) {
		sample->cpu = pmk_take_u32(&body);
		pmk_take_u32(&body);
	}
	if (type & PERF_SAMPLE_PERIOD)
		sample->period = pmk_take_u64(&body);
	else
		sample->period = sample->attr->attr.freq ? 1 : sample->attr->attr.sample_period;
	take_long_fields(&body, sample);
	return !body.has_overrun && (!body.left || type & ~(uint64_t)FIELDS_PARSED);
}

struct pmk_perf_trailer pmk_perf_cut_trailer(const struct pmk_perf_file *file,
					     struct pmk_record *record)
{
	const struct pmk_perf_attr *attr = file->attrs[0], *own;
	struct pmk_cursor trailer = record->body;
	struct pmk_perf_trailer fields = { 0 };
	uint64_t type;
	size_t size;

	if (!attr->attr.sample_id_all)
		return fields;
	/* Only with this field last may the attributes differ. Records that perf makes up have 0.
	 */
	own = attr->attr.sample_type & PERF_SAMPLE_IDENTIFIER
		      ? attr_at(file, trailer, trailer.left / sizeof(uint64_t) - 1)
		      : NULL;
	type = (own ? own : attr)->attr.sample_type;
	size = count_of(type & FIELDS_OF_TRAILER) * sizeof(uint64_t);
	record->body = pmk_take_part(&trailer, trailer.left - size, 1);
	if (type & PERF_SAMPLE_TID)
		pmk_take_u64(&trailer);
	if (type & PERF_SAMPLE_TIME)
		fields.time = pmk_take_u64(&trailer);
	if (!(type & PERF_SAMPLE_ID))
		pmk_take(&trailer, count_of(type & (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)),
			 sizeof(uint64_t));
	fields.id = pmk_take_u64(&trailer);
	return fields;
}
