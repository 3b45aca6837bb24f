/* SPDX-License-Identifier: MIT */
/* The little of printf that the images use. */
#include "common/print.h"

#include <stdint.h>

#include "common/board.h"
#include "driver/divide.h"

struct field {
	int width;
	char fill;
	bool left;
};

static void put_field(const char *text, struct field field)
{
	for (const char *c = text; *c; c++)
		field.width--;
	while (!field.left && field.width-- > 0)
		board_putc(field.fill);
	while (*text)
		board_putc(*text++);
	while (field.width-- > 0)
		board_putc(' ');
}

static void put_number(uint64_t value, unsigned int base, bool negative, struct field field)
{
	char text[sizeof("-18446744073709551615")], *start = text + sizeof(text) - 1;

	*start = '\0';
	do {
		uint64_t rest = pmk_drv_divide(value, base);

		*--start = "0123456789abcdef"[value - rest * base];
		value = rest;
	} while (value);
	if (negative)
		*--start = '-';
	put_field(start, field);
}

static const char *parse_field(const char *format, struct field *field)
{
	field->left = *format == '-';
	format += field->left;
	field->fill = *format == '0' ? '0' : ' ';
	for (field->width = 0; *format >= '0' && *format <= '9'; format++)
		field->width = field->width * 10 + *format - '0';
	return format;
}

void print_list(const char *format, va_list arguments)
{
	for (; *format; format++) {
		struct field field;
		bool wide = false;

		if (*format != '%') {
			board_putc(*format);
			continue;
		}
		format = parse_field(format + 1, &field);
		for (; *format == 'l'; format++)
			wide |= sizeof(long) == sizeof(uint64_t) || format[1] == 'l';
		if (*format == 's') {
			put_field(va_arg(arguments, const char *), field);
		} else if (*format == 'd') {
			int64_t value = wide ? va_arg(arguments, int64_t) : va_arg(arguments, int);

			put_number(value < 0 ? -(uint64_t)value : (uint64_t)value, 10, value < 0,
				   field);
		} else if (*format == 'u' || *format == 'x') {
			uint64_t value =
				wide ? va_arg(arguments, uint64_t) : va_arg(arguments, uint32_t);

			put_number(value, *format == 'x' ? 16 : 10, false, field);
		} else {
			board_putc(*format == 'c' ? va_arg(arguments, int) : '%');
		}
	}
}

void print(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_list(format, arguments);
	va_end(arguments);
}
