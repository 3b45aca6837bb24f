/* SPDX-License-Identifier: MIT */
/* Reading the user's files. */
#ifndef PMUKIT_ANALYSIS_TEXT_FILE_H
#define PMUKIT_ANALYSIS_TEXT_FILE_H

#include <jansson.h>

/* The whole file, "-" being standard input, without a byte-order mark. The caller frees it. */
int read_text_file(const char *path, char **text);

/* Errors give the path, line and column. */
int parse_json_text(const char *path, const char *text, json_t **document);
int read_json_file(const char *path, json_t **document);

#endif
