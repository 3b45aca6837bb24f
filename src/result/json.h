/* SPDX-License-Identifier: MIT */
/* The one JSON writer of results. docs/formats.md describes the fields. */
#ifndef PMUKIT_RESULT_JSON_H
#define PMUKIT_RESULT_JSON_H

#include "base/json.h"
#include "result/verdict.h"

/* Writes the result's fields into an open document, to which the caller may add its own. */
void pmk_json_result(struct pmk_json *json, const struct pmk_result *result);

/* A whole document of kind "counts". */
void pmk_json_counts_document(struct pmk_json *json, const struct pmk_result *result);

/* "status", "reason_id" and "reason". */
void pmk_json_verdict(struct pmk_json *json, struct pmk_verdict verdict);

#endif
