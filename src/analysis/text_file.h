/* SPDX-License-Identifier: MIT */
/* Reading the user's files. */
#ifndef PMUKIT_ANALYSIS_TEXT_FILE_H
#define PMUKIT_ANALYSIS_TEXT_FILE_H

#include <jansson.h>

/* As pmk_read_text_file(), with "-" for standard input. The caller frees the text. */
int read_text_file(const char *path, char **text);

/* Errors give the path, line and column. */
int parse_json_text(const char *path, const char *text, json_t **document);
int read_json_file(const char *path, json_t **document);

#endif
