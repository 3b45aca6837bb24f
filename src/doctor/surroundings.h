/* SPDX-License-Identifier: MIT */
/* Signs of a hypervisor or a container, and what the kernel logged of the PMU. */
#ifndef PMUKIT_DOCTOR_SURROUNDINGS_H
#define PMUKIT_DOCTOR_SURROUNDINGS_H

#include "doctor/madt.h"
#include "doctor/tree.h"

/* Where a copy of a machine has the output of dmesg. */
#define PMK_LOG_FILE "dmesg.txt"

/* The files whose text may name a hypervisor, then NULL. */
extern const char *const pmk_hypervisor_labels[];

/* The file under `root` whose presence shows a container, or NULL. */
const char *pmk_find_container(const char *root);

/* The sign, in a few words, or NULL. Its absence proves nothing. */
const char *pmk_find_hypervisor(struct pmk_arena *arena, const char *root,
				const struct pmk_dt *tree, const struct pmk_madt *madt);

/* The PMU drivers' lines, without their times, each with its newline; NULL if there is no log. */
const char *pmk_read_pmu_log(struct pmk_arena *arena, const char *root);

/* The first of those lines that has the text, or NULL. */
const char *pmk_log_line(struct pmk_arena *arena, const char *log, const char *text);

#endif
