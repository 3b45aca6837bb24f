/* SPDX-License-Identifier: MIT */
/* A file of Prometheus metrics that is replaced whole. */
#include "cli/stat_textfile.h"

#include "base/error.h"
#include "base/file.h"
#include "cli/stat_prometheus.h"
#include "profile/blob.h"

#include <stdlib.h>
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

/* Nobody reads the file by eye, and it has only a reason's id. Said once, until values return. */
static void tell_of_no_value(struct cli_textfile *textfile, const struct pmk_scope *total)
{
	bool lacks_value = false;

	for (size_t i = 0; i < total->event_count; i++) {
		const struct pmk_value *value = total->events[i];

		if (pmk_status_has_value(value->status))
			continue;
		if (!textfile->lacks_value)
			fprintf(stderr, "pmukit: %s has no value: %s [%s]\n", value->name,
				value->reason, value->reason_id);
		lacks_value = true;
	}
	textfile->lacks_value = lacks_value;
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
