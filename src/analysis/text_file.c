/* SPDX-License-Identifier: MIT */
/* Whole text files, of a bounded size. */
#include "analysis/text_file.h"

#include "base/error.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BYTES (256 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

int read_text_file(const char *path, char **text)
{
	ssize_t size =
		pmk_read_file(strcmp(path, "-") != 0 ? path : "/dev/stdin", MOST_BYTES, text);

	if (size < 0)
		return size;
	if (strlen(*text) != (size_t)size) {
		free(*text);
		*text = NULL;
		return pmk_fail(EINVAL, "%s: not UTF-8 text: it holds zero bytes", path);
	}
	if (strncmp(*text, BYTE_ORDER_MARK, 3) == 0)
		memmove(*text, *text + 3, size - 2);
	return 0;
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
