/* SPDX-License-Identifier: MIT */
/* Gathers the regions that the processes of a command report as they exit. */
#include "cli/collector.h"

#include "analysis/result_reader.h"
#include "base/file.h"
#include "base/shortage.h"
#include "region/report.h"
#include "result/merge.h"

#include <pmukit/pmukit.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int cli_collector_open(void)
{
	/* The command reaches it through /proc, and inherits the descriptor only if there is none.
	 */
	int fd = memfd_create("pmukit-regions", pmk_path_exists("/proc/self/fd") ? MFD_CLOEXEC : 0);
	struct stat info;
	char address[64];

	if (fd < 0 || fstat(fd, &info) != 0)
		return fd;
	fcntl(fd, F_SETFL, O_APPEND);
	snprintf(address, sizeof(address), "%d:%d:%llu", (int)getpid(), fd,
		 (unsigned long long)info.st_ino);
	if (setenv(PMK_COLLECTOR_VARIABLE, address, 1) != 0)
		pmk_note_shortage(errno);
	return fd;
}

static void add_report(struct pmk_result *result, const char *line, size_t length)
{
	struct pmk_result *report;

	if (pmk_result_parse("a process's report of its regions", line, length, &report) == 0)
		pmk_result_add_regions(result, report);
	else
		pmk_result_warn(result, pmk_error());
	pmk_result_free(report);
}

void cli_collector_close(int fd, struct pmk_result *result)
{
	FILE *reports = fd >= 0 && result ? fdopen(fd, "r") : NULL;
	size_t capacity = 0;
	char *line = NULL;
	ssize_t length;

	if (!reports) {
		if (fd >= 0 && result)
			pmk_note_shortage(errno);
		if (fd >= 0)
			close(fd);
		return;
	}
	rewind(reports);
	while ((length = getline(&line, &capacity, reports)) > 0)
		add_report(result, line, length);
	if (!feof(reports))
		pmk_note_shortage(errno);
	free(line);
	fclose(reports);
}
