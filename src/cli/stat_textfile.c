/* SPDX-License-Identifier: MIT */
/* A file of Prometheus metrics that is replaced whole. */
#include "cli/stat_textfile.h"

#include "base/blob.h"
#include "base/error.h"
#include "base/file.h"
#include "cli/stat_prometheus.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The temporary name ends in .tmp, and the collector reads only names that end in .prom. */
static int replace(const char *path, const char *text)
{
	bool is_new = !pmk_path_exists("%s", path);
	struct pmk_output output;
	int error = pmk_output_open(&output, path);

	if (error)
		return error;
	/* The collector runs as a user of its own, whatever our umask. */
	if (is_new)
		fchmod(fileno(output.stream), 0644);
	fputs(text, output.stream);
	return pmk_output_commit(&output);
}

/* A full disk passes, and the totals are still whole then. */
static int publish(struct cli_textfile *textfile, const char *text, bool is_last)
{
	int error = replace(textfile->path, text);

	if (is_last)
		return error;
	if (error && !textfile->is_failing)
		fprintf(stderr, "pmukit: %s; counting goes on\n", pmk_error());
	else if (!error && textfile->is_failing)
		fprintf(stderr, "pmukit: %s is up to date again\n", textfile->path);
	textfile->is_failing = error != 0;
	return 0;
}

static void tell_once(struct cli_textfile *textfile, const struct pmk_value *value,
		      const char *cgroup)
{
	char line[1024], *kept;

	snprintf(line, sizeof(line), "%s has no value%s%s: %s [%s]", value->name,
		 cgroup ? " in " : "", cgroup ? cgroup : "", value->reason, value->reason_id);
	if (pmk_names_find(&textfile->told, line))
		return;
	kept = pmk_arena_copy(&textfile->arena, line);
	if (!textfile->arena.failed && pmk_names_add(&textfile->told, kept, kept) == 0)
		fprintf(stderr, "pmukit: %s\n", line);
}

/* Nobody reads the file by eye, and it has only the ids of reasons. */
static void tell_of_no_value(struct cli_textfile *textfile, const struct pmk_scope *total)
{
	for (size_t i = 0; i < total->event_count; i++)
		if (!pmk_status_has_value(total->events[i]->status))
			tell_once(textfile, total->events[i], NULL);
	for (size_t i = 0; i < total->part_count; i++) {
		const struct pmk_scope *part = total->parts[i];

		for (size_t j = 0; part->cgroup && j < part->event_count; j++)
			if (!pmk_status_has_value(part->events[j]->status) &&
			    strcmp(part->events[j]->reason_id, "cgroup-missing") == 0)
				tell_once(textfile, part->events[j], part->cgroup);
	}
}

int cli_textfile_write(struct cli_textfile *textfile, const struct cli_stat_report *report,
		       const struct pmk_result *result, uint64_t interval_end_ns)
{
	const char *slash = textfile->path ? strrchr(textfile->path, '/') : NULL;
	struct cli_page page = { .result = result,
				 .adds = interval_end_ns || !report->measurement->interval_ns,
				 .is_last = !interval_end_ns,
				 .file = slash ? slash + 1 : textfile->path };
	struct pmk_blob text;
	int error;

	if (!textfile->path)
		return cli_prometheus_write(&textfile->totals, &page, report->stream);
	tell_of_no_value(textfile, result->total);
	error = pmk_blob_open(&text);
	if (error)
		return error;
	error = cli_prometheus_write(&textfile->totals, &page, text.stream);
	error = pmk_blob_close(&text) ? -ENOMEM : error;
	if (!error)
		error = publish(textfile, text.bytes, page.is_last);
	free(text.bytes);
	return error;
}

void cli_textfile_free(struct cli_textfile *textfile)
{
	cli_series_free(&textfile->totals);
	pmk_names_free(&textfile->told);
	pmk_arena_free(&textfile->arena);
}
