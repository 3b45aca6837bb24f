/* SPDX-License-Identifier: MIT */
/* Comparing names without a libc, and whatever the locale. */
#ifndef PMUKIT_CATALOG_WORDS_H
#define PMUKIT_CATALOG_WORDS_H

#include <stdbool.h>
#include <stddef.h>

static inline int pmk_lower(char letter)
{
	return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool pmk_same_name(const char *a, const char *b)
{
	while (*a && pmk_lower(*a) == pmk_lower(*b))
		a++, b++;
	return !*a && !*b;
}

static inline const char *pmk_skip_punctuation(const char *name)
{
	while (*name == ' ' || *name == '-' || *name == '_' || *name == '(' || *name == ')')
		name++;
	return name;
}

/* "Neoverse V2" and "neoverse-v2" are the same. */
static inline bool pmk_same_letters(const char *a, const char *b)
{
	for (;; a++, b++) {
		a = pmk_skip_punctuation(a);
		b = pmk_skip_punctuation(b);
		if (pmk_lower(*a) != pmk_lower(*b))
			return false;
		if (!*a)
			return true;
	}
}

/* The length of the first word of a list that spaces separate. */
static inline size_t pmk_word_length(const char *list)
{
	size_t length = 0;

	while (list[length] && list[length] != ' ')
		length++;
	return length;
}

/* The list without its first word. */
static inline const char *pmk_next_word(const char *list)
{
	list += pmk_word_length(list);
	return *list ? list + 1 : list;
}

/* Whether name is a word of the list, with the suffix added. */
static inline bool pmk_listed_with(const char *list, const char *suffix, const char *name)
{
	for (; *list; list = pmk_next_word(list)) {
		size_t length = pmk_word_length(list), same = 0;

		while (same < length && pmk_lower(list[same]) == pmk_lower(name[same]))
			same++;
		if (same == length && pmk_same_name(name + length, suffix))
			return true;
	}
	return false;
}

static inline bool pmk_listed(const char *list, const char *name)
{
	return pmk_listed_with(list, "", name);
}

#endif
