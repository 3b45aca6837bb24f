/* SPDX-License-Identifier: MIT */
/* Reads results back from the JSON that result/json.c writes. */
#ifndef PMUKIT_ANALYSIS_RESULT_READER_H
#define PMUKIT_ANALYSIS_RESULT_READER_H

#include <pmukit/result.h>

#include <jansson.h>

/* `source` names the document in messages. On failure *result is NULL. */
int pmk_result_from_json(const char *source, const json_t *document, struct pmk_result **result);
int pmk_result_parse(const char *source, const char *text, size_t length,
		     struct pmk_result **result);

#endif
