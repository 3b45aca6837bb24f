/* SPDX-License-Identifier: MIT */
/* The sections behind a finished profile's data. */
#include "profile/record/features.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

/* In the order of their bits, which is that of the table. */
static const enum pmk_file_feature features[] = {
	PMK_FEATURE_BUILD_IDS,	  PMK_FEATURE_HOST_NAME,   PMK_FEATURE_OS_RELEASE,
	PMK_FEATURE_VERSION,	  PMK_FEATURE_ARCH,	   PMK_FEATURE_CPU_COUNTS,
	PMK_FEATURE_COMMAND_LINE, PMK_FEATURE_EVENT_NAMES,
};

struct facts {
	const pmk_sampler *sampler;
	const struct pmk_recorded_binaries *binaries;
	char *const *arguments;
	struct utsname system;
};

static void put_u32(FILE *stream, uint32_t number)
{
	fwrite(&number, sizeof(number), 1, stream);
}

static void put_string(FILE *stream, const char *text)
{
	put_u32(stream, pmk_padded_size(text));
	pmk_put_padded(stream, text);
}

static void put_build_id(FILE *stream, uint16_t mode, struct pmk_recorded_id id, const char *path)
{
	struct pmk_file_build_id item = { .type = PMK_RECORD_BUILD_ID,
					  .misc = mode | PMK_MISC_BUILD_ID_SIZE,
					  .size = sizeof(item) + pmk_padded_size(path) +
						  sizeof(uint32_t),
					  .pid = -1,
					  .id_size = id.size };

	if (!id.size)
		return;
	memcpy(item.id, id.bytes, id.size);
	fwrite(&item, sizeof(item), 1, stream);
	pmk_put_padded(stream, path);
	put_u32(stream, 0); /* to a multiple of 8 bytes, as records are */
}

void pmk_put_kernel_build_id(FILE *stream)
{
	put_build_id(stream, PERF_RECORD_MISC_KERNEL, pmk_running_kernel_id(), "[kernel.kallsyms]");
}

static void put_build_ids(FILE *stream, const struct pmk_recorded_binary *binary)
{
	pmk_put_kernel_build_id(stream);
	for (; binary; binary = binary->older)
		put_build_id(stream, PERF_RECORD_MISC_USER, binary->id, binary->path);
}

static void put_cpu_counts(FILE *stream, const struct pmk_machine *machine)
{
	int last = 0;

	pmk_cpuset_for_each(cpu, &machine->online)
		last = cpu;
	put_u32(stream, last + 1);
	put_u32(stream, pmk_cpuset_count(&machine->online));
}

static void put_command_line(FILE *stream, char *const *arguments)
{
	uint32_t count = 0;

	while (arguments[count])
		count++;
	put_u32(stream, 1 + count);
	put_string(stream, "pmukit");
	for (uint32_t i = 0; i < count; i++)
		put_string(stream, arguments[i]);
}

static void put_event_names(FILE *stream, const pmk_sampler *sampler)
{
	put_u32(stream, sampler->event_count);
	put_u32(stream, PMK_STORED_ATTR_SIZE);
	for (size_t i = 0; i < sampler->event_count; i++) {
		pmk_put_attr(stream, sampler, i);
		put_u32(stream, pmk_count_ids(sampler, i));
		put_string(stream, sampler->events[i].name);
		pmk_put_ids(stream, sampler, i);
	}
}

static void put_feature(FILE *stream, enum pmk_file_feature feature, const struct facts *facts)
{
	char version[32];

	snprintf(version, sizeof(version), "pmukit %s", pmk_version());
	if (feature == PMK_FEATURE_BUILD_IDS)
		put_build_ids(stream, facts->binaries->newest);
	else if (feature == PMK_FEATURE_HOST_NAME)
		put_string(stream, facts->system.nodename);
	else if (feature == PMK_FEATURE_OS_RELEASE)
		put_string(stream, facts->system.release);
	else if (feature == PMK_FEATURE_VERSION)
		put_string(stream, version);
	else if (feature == PMK_FEATURE_ARCH)
		put_string(stream, facts->system.machine);
	else if (feature == PMK_FEATURE_CPU_COUNTS)
		put_cpu_counts(stream, &facts->sampler->host->machine);
	else if (feature == PMK_FEATURE_COMMAND_LINE)
		put_command_line(stream, facts->arguments);
	else
		put_event_names(stream, facts->sampler);
}

int pmk_write_features(struct pmk_writer *writer, const pmk_sampler *sampler,
		       const struct pmk_recorded_binaries *binaries, char *const *arguments)
{
	struct facts facts = { .sampler = sampler, .binaries = binaries, .arguments = arguments };
	struct pmk_file_section table[PMK_ARRAY_SIZE(features)] = { 0 };
	struct pmk_blob blob;
	uint64_t bits = 0;
	int error = pmk_blob_open(&blob);

	if (error)
		return error;
	uname(&facts.system);
	fwrite(table, sizeof(table), 1, blob.stream);
	for (size_t i = 0; i < PMK_ARRAY_SIZE(features); i++) {
		size_t start = pmk_blob_size_so_far(&blob);

		put_feature(blob.stream, features[i], &facts);
		table[i].offset = pmk_writer_data_end(writer) + start;
		table[i].size = pmk_blob_size_so_far(&blob) - start;
		bits |= UINT64_C(1) << features[i];
	}
	error = pmk_blob_close(&blob);
	if (!error) {
		memcpy(blob.bytes, table, sizeof(table));
		error = pmk_writer_add_features(writer, bits, blob.bytes, blob.size);
	}
	free(blob.bytes);
	return error;
}
