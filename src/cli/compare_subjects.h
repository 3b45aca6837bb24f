/* SPDX-License-Identifier: MIT */
/* What the words of `pmukit compare` name: commands, or files of results. */
#ifndef PMUKIT_CLI_COMPARE_SUBJECTS_H
#define PMUKIT_CLI_COMPARE_SUBJECTS_H

#include "cli/compare_runs.h"

/*
 * Fills the subjects and their commands, and reads the saved ones. Each word is one subject, unless
 * some are "--": those separate commands. The words end with NULL.
 */
int find_subjects(struct compare_runs *runs, struct pmk_arena *arena, char **words, size_t count);

/* Frees their results, also after an error. */
void free_subjects(struct compare_runs *runs);

#endif
