/* SPDX-License-Identifier: MIT */
/* Handing an input to code that wants a file or a string. */
#include "fuzz.h"

#include "base/error.h"

#include <pmukit/pmukit.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *fuzz_file(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd;

	if (!*path) {
		fd = memfd_create("input", 0);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	if (ftruncate(fd, 0) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

char *fuzz_string(const uint8_t *data, size_t size)
{
	char *text = calloc(size + 1, 1);

	if (!text)
		abort();
	return memcpy(text, data, size);
}

int fuzz_checked(int result)
{
	if (result < 0 && !*pmk_error())
		abort();
	/* So that the next error cannot pass on the strength of this one's message. */
	pmk_set_error("%s", "");
	return result;
}
