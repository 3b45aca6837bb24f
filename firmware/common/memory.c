/* SPDX-License-Identifier: MIT */
/* The functions that a compiler may call even in freestanding code. */
#include <stddef.h>

void *memset(void *destination, int byte, size_t size);
void *memcpy(void *destination, const void *source, size_t size);

/* The stores are volatile, or each loop could be compiled into a call of its own function. */
void *memset(void *destination, int byte, size_t size)
{
	for (volatile char *to = destination; size--;)
		*to++ = (char)byte;
	return destination;
}

void *memcpy(void *destination, const void *source, size_t size)
{
	const char *from = source;

	for (volatile char *to = destination; size--;)
		*to++ = *from++;
	return destination;
}
