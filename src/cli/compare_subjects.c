/* SPDX-License-Identifier: MIT */
/* Telling commands from files. */
#include "cli/compare_subjects.h"

#include "analysis/saved.h"
#include "base/error.h"
#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

/* Reports name them by letters. */
enum {
	MOST_SUBJECTS = 26
};

static bool names_a_result(const char *word)
{
	const char *suffix = strrchr(word, '.');
	bool has_suffix = suffix && (!strcasecmp(suffix, ".json") || !strcasecmp(suffix, ".csv"));
	struct stat info;

	if (stat(word, &info) == 0)
		return has_suffix || (!S_ISDIR(info.st_mode) && !(info.st_mode & 0111));
	return strcmp(word, "-") == 0 || (has_suffix && !strchr(word, ' '));
}

static bool needs_shell(const char *command)
{
	return strpbrk(command, "|&;<>()$`\\\"'*?[#~\n") ||
	       strcspn(command, "=") < strcspn(command, " \t");
}

static char **split_command(struct pmk_arena *arena, const char *command, bool in_shell)
{
	char **words = pmk_arena_alloc(arena, strlen(command) + 4, sizeof(*words));
	char *copy = pmk_arena_copy(arena, command), *rest;

	if (words && in_shell)
		return memcpy(words, (char *[]){ "/bin/sh", "-c", copy }, 3 * sizeof(*words));
	for (size_t i = 0; words && (words[i] = strtok_r(i ? NULL : copy, " \t", &rest)); i++)
		continue;
	return words;
}

static int add_subject(struct compare_runs *runs, struct pmk_arena *arena, const char *label,
		       char **command)
{
	struct subject *subject = &runs->subjects[runs->count];
	int error, exit_status;

	if (runs->count == MOST_SUBJECTS)
		return pmk_fail(E2BIG, "at most %d things can be compared", MOST_SUBJECTS);
	*subject = (struct subject){ label, .results = pmk_arena_alloc(arena, runs->rounds,
								       sizeof(void *)) };
	if (!subject->results || arena->failed)
		return pmk_out_of_memory();
	runs->commands[runs->count++] = command;
	if (command)
		return command[0] ? 0 : pmk_fail(EINVAL, "a command is empty");
	error = read_saved(label, &subject->results[0], &exit_status);
	subject->result_count = !error;
	/* A benchmark that dies early would look like a great saving. */
	if (!error && exit_status && !runs->ignores_failure)
		return pmk_fail(EINVAL, "%s: its command exited with %d: see --ignore-failure",
				label, exit_status);
	return error;
}

static int add_separated(struct compare_runs *runs, struct pmk_arena *arena, char **words,
			 size_t count)
{
	const char *label = "";
	size_t first = 0;
	int error = 0;

	for (size_t i = 0; i <= count && !error; i++) {
		if (i < count && strcmp(words[i], "--") != 0) {
			label = pmk_arena_printf(arena, "%s%s%s", label, i > first ? " " : "",
						 words[i]);
			continue;
		}
		words[i] = NULL;
		error = add_subject(runs, arena, label, &words[first]);
		label = "";
		first = i + 1;
	}
	return error;
}

int find_subjects(struct compare_runs *runs, struct pmk_arena *arena, char **words, size_t count)
{
	bool is_separated = false, in_shell = false;
	int error = 0;

	runs->subjects = pmk_arena_alloc(arena, MOST_SUBJECTS, sizeof(*runs->subjects));
	runs->commands = pmk_arena_alloc(arena, MOST_SUBJECTS, sizeof(*runs->commands));
	if (!runs->subjects || !runs->commands)
		return pmk_out_of_memory();
	/* The shell's own work is counted, so if one command needs it, all pay for it. */
	for (size_t i = 0; i < count; i++) {
		is_separated |= strcmp(words[i], "--") == 0;
		in_shell |= !names_a_result(words[i]) && needs_shell(words[i]);
	}
	if (is_separated)
		error = add_separated(runs, arena, words, count);
	for (size_t i = 0; !is_separated && i < count && !error; i++)
		error = add_subject(
			runs, arena, words[i],
			names_a_result(words[i]) ? NULL : split_command(arena, words[i], in_shell));
	if (!error && runs->count < 2)
		return pmk_fail(EINVAL, "give two or more commands or saved results (see --help)");
	return error;
}

void free_subjects(struct compare_runs *runs)
{
	for (size_t i = 0; i < runs->count; i++)
		for (size_t j = 0; j < runs->subjects[i].result_count; j++)
			pmk_result_free(runs->subjects[i].results[j]);
}
