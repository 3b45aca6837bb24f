/* SPDX-License-Identifier: MIT */
/* Formatted text on the board's console. */
#ifndef PMUKIT_FIRMWARE_PRINT_H
#define PMUKIT_FIRMWARE_PRINT_H

#include <stdarg.h>

/* printf's %s, %c, %d, %u, %x and %%, with l or ll, and a width: %8u, %08x, %-8s. */
void print(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

#endif
