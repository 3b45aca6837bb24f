/* SPDX-License-Identifier: MIT */
/* What the environment asks of regions. */
#include "region/report.h"

#include "base/blob.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/util.h"
#include "count/machine_metrics.h"
#include "result/json.h"

#include <pmukit/pmukit.h>

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* Copies, as a program may change its environment before it exits. */
static const char *destination, *collector;
static char *first_directory;
static pid_t first_pid;

/* A set-user-ID program must not write files at its caller's word. */
static const char *setting(const char *variable)
{
	const char *value = getauxval(AT_SECURE) ? NULL : getenv(variable);

	return value && *value ? value : NULL;
}

/* The first region would be too late: by then a server has forked and changed its directory. */
static void __attribute__((constructor)) remember_start(void)
{
	first_pid = getpid();
	first_directory = setting(PMK_REPORT_VARIABLE) ? getcwd(NULL, 0) : NULL;
}

/* Chosen once, and kept for the life of the process. */
static struct pmk_machine_metrics metrics;
static bool has_metrics;
static const char *events_with_metrics;

int pmk_region_choose_metrics(void)
{
	const char *request = setting(PMK_METRICS_VARIABLE), *asked = setting(PMK_EVENTS_VARIABLE);
	const char *needed;
	int error;

	if (!request)
		return 0;
	error = pmk_machine_metrics_open(&metrics, request);
	if (!error)
		error = pmk_selection_events(&metrics.selection, PMK_FOR_REGIONS, &needed);
	if (error)
		return pmk_fail(error, PMK_METRICS_VARIABLE ": %s", pmk_error());
	events_with_metrics = pmk_join_events(&metrics.selection.arena, asked, needed);
	has_metrics = true;
	return 0;
}

int pmk_region_add_metrics(struct pmk_result *result)
{
	return has_metrics && result ? pmk_selection_evaluate(&metrics.selection, result) : 0;
}

const char *pmk_region_events(void)
{
	const char *events = has_metrics ? events_with_metrics : setting(PMK_EVENTS_VARIABLE);

	return events ? events : "instructions:u,cycles:u";
}

/* Short of memory, the original is better than no report. */
static const char *copy_of_setting(const char *variable)
{
	const char *value = setting(variable);
	const char *copy = value ? strdup(value) : NULL;

	return copy ? copy : value;
}

bool pmk_region_report_is_wanted(void)
{
	destination = copy_of_setting(PMK_REPORT_VARIABLE);
	collector = copy_of_setting(PMK_COLLECTOR_VARIABLE);
	return destination || collector;
}

/* The collector may be long gone and its process id reused: the inode tells. */
static bool is_collector(const struct stat *info, uint64_t inode)
{
	return S_ISREG(info->st_mode) && !info->st_nlink && info->st_ino == inode;
}

static int open_collector(void)
{
	char address[64], path[64], *rest = address;
	uint64_t numbers[3];
	struct stat info;

	snprintf(address, sizeof(address), "%s", collector);
	for (size_t i = 0; i < 3; i++)
		if (!rest || !pmk_parse_u64(strsep(&rest, ":"), 10, &numbers[i]))
			return -1;
	snprintf(path, sizeof(path), "/proc/%d/fd/%d", (int)numbers[0], (int)numbers[1]);
	if (stat(path, &info) == 0 && is_collector(&info, numbers[2]))
		return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	/* Where there is no /proc, the descriptor is handed down. */
	if (fstat((int)numbers[1], &info) == 0 && is_collector(&info, numbers[2]))
		return fcntl((int)numbers[1], F_DUPFD_CLOEXEC, 0);
	return -1;
}

static int compose_line(struct pmk_blob *line, const struct pmk_result *result)
{
	struct pmk_json json = { .one_line = true };
	int error = pmk_blob_open(line);

	if (error)
		return error;
	json.stream = line->stream;
	pmk_json_counts_document(&json, result);
	return pmk_blob_close(line);
}

/* Without a result, or the memory to write it out, the collector learns of the loss. */
static void send_to_collector(const struct pmk_result *result)
{
	static const char loss[] =
		"{\"schema\": 1, \"kind\": \"counts\", \"regions\": [], \"warnings\": "
		"[\"the regions of a process are missing: it ran out of memory\"]}\n";
	struct pmk_blob line = { 0 };
	int fd = open_collector();
	bool is_whole;

	if (fd < 0)
		return;
	is_whole = result && compose_line(&line, result) == 0;
	/* A short write leaves half a line, which the collector reports. */
	(void)!write(fd, is_whole ? line.bytes : loss, is_whole ? line.size : strlen(loss));
	free(line.bytes);
	close(fd);
}

/* Without %p, a forked child adds its process id, so as not to replace its parent's report. */
static void expand_path(char *path, size_t size, bool is_json)
{
	const char *mark = strstr(destination, "%p");
	size_t stem = strlen(destination) - (is_json ? strlen(".json") : 0);

	if (mark)
		snprintf(path, size, "%.*s%d%s", (int)(mark - destination), destination,
			 (int)getpid(), mark + 2);
	else if (getpid() != first_pid && !pmk_starts_with(destination, "/dev/"))
		snprintf(path, size, "%.*s.%d%s", (int)stem, destination, (int)getpid(),
			 destination + stem);
	else
		snprintf(path, size, "%s", destination);
}

static int write_report(const struct pmk_result *result)
{
	size_t length = strlen(destination);
	bool is_json = length >= 5 && strcasecmp(destination + length - 5, ".json") == 0;
	struct pmk_output output;
	char path[PATH_MAX + 1];
	size_t start = 0;
	int error;

	if (strcasecmp(destination, "stderr") == 0)
		return pmk_regions_print(result, stderr);
	if (strcasecmp(destination, "stdout") == 0 || strcmp(destination, "-") == 0)
		return pmk_regions_print(result, stdout);
	if (first_directory && destination[0] != '/')
		start = PMK_MIN((size_t)snprintf(path, sizeof(path), "%s/", first_directory),
				PATH_MAX);
	expand_path(path + start, sizeof(path) - start, is_json);
	error = pmk_output_open(&output, path);
	if (error)
		return error;
	error = (is_json ? pmk_result_write_json : pmk_regions_print)(result, output.stream);
	if (!error)
		error = pmk_output_commit(&output);
	pmk_output_discard(&output);
	return error;
}

void pmk_region_report(void)
{
	struct pmk_result *result;
	int error = pmk_regions_snapshot(&result);

	if (!result || result->region_count || result->warning_count) {
		if (collector)
			send_to_collector(result);
		if (destination && result)
			error = write_report(result);
	}
	/* The user asked for a report, and there is no caller left to tell. */
	if (error && destination)
		fprintf(stderr, "pmukit: no report of regions: %s\n", pmk_error());
	pmk_result_free(result);
}
