/* SPDX-License-Identifier: MIT */
/* A table from addresses to names, and its two sources in text. */
#include "profile/symbols.h"

#include "base/text.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* The last symbol of the kernel or of a module has no successor to end it. */
#define LONGEST_KERNEL_FUNCTION (UINT64_C(1) << 17)

void pmk_symbols_add(struct pmk_symbols *symbols, struct pmk_symbol symbol)
{
	PMK_APPEND(symbols->items, symbols->count, symbol);
}

/* The best of several names for one address comes last. The choice is the same as perf's. */
static int compare_symbols(const void *left, const void *right)
{
	const struct pmk_symbol *a = left, *b = right;
	int order = pmk_order(a->start, b->start);

	if (!order)
		order = pmk_order(a->rank, b->rank);
	if (!order)
		order = pmk_order(strspn(b->name, "_"), strspn(a->name, "_"));
	if (!order)
		order = pmk_order(strlen(a->name), strlen(b->name));
	return order ? order : strcmp(b->name, a->name);
}

void pmk_symbols_sort(struct pmk_symbols *symbols)
{
	struct pmk_symbol *items = symbols->items;
	uint64_t next = UINT64_MAX, reach = 0;

	pmk_sort(items, symbols->count, sizeof(*items), compare_symbols);
	for (size_t i = symbols->count; i--;) {
		if (items[i].is_open)
			items[i].end = PMK_MIN(items[i].end, next);
		if (i && items[i - 1].start != items[i].start)
			next = items[i].start;
	}
	for (size_t i = 0; i < symbols->count; i++)
		items[i].reach = reach = PMK_MAX(reach, items[i].end);
}

const struct pmk_symbol *pmk_symbols_find(const struct pmk_symbols *symbols, uint64_t address)
{
	const struct pmk_symbol *items = symbols->items, *best = NULL;
	size_t i = pmk_count_up_to(items, symbols->count, sizeof(*items), address);

	while (i-- && items[i].reach > address) {
		if (items[i].end <= address)
			continue;
		/* A label within a function is not the function. */
		if (!best || (best->is_open && !items[i].is_open) ||
		    (symbols->by_rank && items[i].rank > best->rank))
			best = &items[i];
		if (!symbols->by_rank && !best->is_open)
			break;
	}
	return best;
}

const struct pmk_symbol *pmk_symbols_named(const struct pmk_symbols *symbols, const char *name)
{
	for (size_t i = 0; i < symbols->count; i++)
		if (strcmp(symbols->items[i].name, name) == 0)
			return &symbols->items[i];
	return NULL;
}

void pmk_symbols_free(struct pmk_symbols *symbols)
{
	free(symbols->items);
	pmk_arena_free(&symbols->names);
	*symbols = (struct pmk_symbols){ 0 };
}

/* Takes a hexadecimal number and the blanks after it. */
static bool take_hex(char **text, uint64_t *number)
{
	char *end;

	*number = strtoull(*text, &end, 16);
	if (end == *text || !strspn(end, " \t"))
		return false;
	*text = end + strspn(end, " \t");
	return true;
}

static void add_kernel_symbol(struct pmk_symbols *symbols, char *type, bool with_modules)
{
	struct pmk_symbol symbol = { .is_open = true };
	char *name, *end;

	if (!take_hex(&type, &symbol.start) || !symbol.start || !strchr("TtWw", *type) || !*type)
		return;
	name = type + 1 + strspn(type + 1, " \t");
	end = name + strcspn(name, " \t");
	if (end == name || *name == '$' || (*end && !with_modules))
		return;
	*end = '\0';
	symbol.name = pmk_arena_copy(&symbols->names, name);
	symbol.end = symbol.start + PMK_MIN(LONGEST_KERNEL_FUNCTION, ~symbol.start);
	symbol.rank = *type == 'T' ? 2 : *type == 't';
	pmk_symbols_add(symbols, symbol);
}

static void add_jit_symbol(struct pmk_symbols *symbols, char *line)
{
	struct pmk_symbol symbol = { .rank = symbols->count };

	if (!take_hex(&line, &symbol.start) || !take_hex(&line, &symbol.end))
		return;
	symbol.end += symbol.start;
	symbol.name = pmk_arena_copy(&symbols->names, line);
	pmk_symbols_add(symbols, symbol);
}

struct lines {
	FILE *file;
	char *buffer, *rest;
	size_t size;
};

/* Trimmed, whatever ends it. At the end of the file it frees the buffer and gives NULL. */
static char *next_line(struct lines *lines)
{
	if (!lines->rest) {
		if (getline(&lines->buffer, &lines->size, lines->file) <= 0) {
			free(lines->buffer);
			return NULL;
		}
		lines->rest = lines->buffer;
	}
	return pmk_trim(strsep(&lines->rest, "\r"));
}

void pmk_symbols_read_kallsyms(struct pmk_symbols *symbols, FILE *file, bool with_modules)
{
	struct lines lines = { .file = file };

	for (char *line; (line = next_line(&lines));)
		add_kernel_symbol(symbols, line, with_modules);
}

void pmk_symbols_read_jit_map(struct pmk_symbols *symbols, FILE *file)
{
	struct lines lines = { .file = file };

	symbols->by_rank = true;
	for (char *line; (line = next_line(&lines));)
		add_jit_symbol(symbols, line);
}
