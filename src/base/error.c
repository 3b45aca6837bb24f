/* SPDX-License-Identifier: MIT */
/* The per-thread message behind pmk_error(). */
#include "base/error.h"

#include <pmukit/pmukit.h>

#include <stdarg.h>
#include <string.h>

static _Thread_local char message[512];

void pmk_set_error(const char *format, ...)
{
	int saved_errno = errno;
	char formatted[sizeof(message)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(formatted, sizeof(formatted), format, arguments);
	va_end(arguments);
	memcpy(message, formatted, strlen(formatted) + 1);
	errno = saved_errno;
}

const char *pmk_error(void)
{
	return message;
}
