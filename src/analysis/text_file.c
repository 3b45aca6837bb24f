/* SPDX-License-Identifier: MIT */
/* Whole text files, of a bounded size. */
#include "analysis/text_file.h"

#include "base/error.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BYTES (256 << 20)

int read_text_file(const char *path, char **text)
{
	const char *real_path = strcmp(path, "-") != 0 ? path : "/dev/stdin";
	ssize_t size = pmk_read_text_file(real_path, MOST_BYTES, text);

	return size < 0 ? size : 0;
}

int parse_json_text(const char *path, const char *text, json_t **document)
{
	json_error_t problem;

	*document = json_loads(text, 0, &problem);
	if (*document)
		return 0;
	return pmk_fail(EINVAL, "%s:%d:%d: %s", path, problem.line, problem.column, problem.text);
}

int read_json_file(const char *path, json_t **document)
{
	char *text;
	int error = read_text_file(path, &text);

	if (error)
		return error;
	error = parse_json_text(path, text, document);
	free(text);
	return error;
}
