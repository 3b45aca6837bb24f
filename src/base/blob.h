/* SPDX-License-Identifier: MIT */
/*
 * Bytes that are put together in memory through a stream. Unlike glibc's open_memstream(), which
 * drops what it has no room for, this owns up to a lack of memory.
 */
#ifndef PMUKIT_BASE_BLOB_H
#define PMUKIT_BASE_BLOB_H

#include <stdio.h>

/* It must not move while it is open. */
struct pmk_blob {
	FILE *stream;
	char *bytes; /* with a NUL after them; for the caller to free, also after a failure */
	size_t size, capacity;
};

int pmk_blob_open(struct pmk_blob *blob);
size_t pmk_blob_size_so_far(struct pmk_blob *blob);
int pmk_blob_close(struct pmk_blob *blob);

#endif
