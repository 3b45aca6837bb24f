/* SPDX-License-Identifier: MIT */
/* What the fuzz targets share. */
#ifndef PMUKIT_TESTS_FUZZ_H
#define PMUKIT_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file that holds the input, until the next call. */
const char *fuzz_file(const uint8_t *data, size_t size);

/* The input with a zero byte after it. The caller frees it. */
char *fuzz_string(const uint8_t *data, size_t size);

/* Aborts unless an error has its message, and returns the result. */
int fuzz_checked(int result);

#endif
