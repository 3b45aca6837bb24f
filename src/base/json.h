/* SPDX-License-Identifier: MIT */
/* A streaming JSON writer, as the library may use libc alone. Check the stream when done. */
#ifndef PMUKIT_BASE_JSON_H
#define PMUKIT_BASE_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
	PMK_JSON_SCHEMA = 1
};

struct pmk_json {
	FILE *stream;
	bool one_line;
	int depth;
	bool after_item;
	bool in_numbers;
};

/* A document is an object that starts with its schema and kind, and ends with a newline. */
void pmk_json_begin_document(struct pmk_json *json, const char *kind);
void pmk_json_end_document(struct pmk_json *json);

/* `key` is NULL inside an array. */
void pmk_json_begin_object(struct pmk_json *json, const char *key);
void pmk_json_end_object(struct pmk_json *json);
void pmk_json_begin_array(struct pmk_json *json, const char *key);
/* An array that stays on one line. */
void pmk_json_begin_numbers(struct pmk_json *json, const char *key);
void pmk_json_end_array(struct pmk_json *json);

/* NULL becomes null, and a byte that is not UTF-8 becomes U+FFFD. */
void pmk_json_string(struct pmk_json *json, const char *key, const char *text);
void pmk_json_u64(struct pmk_json *json, const char *key, uint64_t number);
void pmk_json_i64(struct pmk_json *json, const char *key, int64_t number);
/* Infinities and NaN become null. */
void pmk_json_double(struct pmk_json *json, const char *key, double number);
void pmk_json_bool(struct pmk_json *json, const char *key, bool truth);
void pmk_json_null(struct pmk_json *json, const char *key);
/* The number if it is known, and else null. */
void pmk_json_known(struct pmk_json *json, const char *key, bool is_known, uint64_t number);

#endif
