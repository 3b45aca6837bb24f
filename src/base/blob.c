/* SPDX-License-Identifier: MIT */
/* A stream into memory. */
#include "base/blob.h"

#include "base/error.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static ssize_t append(void *cookie, const char *bytes, size_t size)
{
	struct pmk_blob *blob = cookie;

	if (size >= blob->capacity - blob->size) {
		size_t capacity = 2 * (blob->size + size) + 1;
		char *larger = realloc(blob->bytes, capacity);

		if (!larger)
			return 0;
		blob->bytes = larger;
		blob->capacity = capacity;
	}
	memcpy(blob->bytes + blob->size, bytes, size);
	blob->size += size;
	blob->bytes[blob->size] = '\0';
	return (ssize_t)size;
}

int pmk_blob_open(struct pmk_blob *blob)
{
	*blob = (struct pmk_blob){ .bytes = calloc(1, 1), .capacity = 1 };
	if (blob->bytes)
		blob->stream = fopencookie(blob, "w", (cookie_io_functions_t){ .write = append });
	if (blob->stream)
		return 0;
	free(blob->bytes);
	blob->bytes = NULL;
	return pmk_out_of_memory();
}

size_t pmk_blob_size_so_far(struct pmk_blob *blob)
{
	fflush(blob->stream);
	return blob->size;
}

int pmk_blob_close(struct pmk_blob *blob)
{
	bool has_failed = fflush(blob->stream) != 0 || ferror(blob->stream);

	return fclose(blob->stream) != 0 || has_failed ? pmk_out_of_memory() : 0;
}
