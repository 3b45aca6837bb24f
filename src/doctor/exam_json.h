/* SPDX-License-Identifier: MIT */
/* The results of the live tests as JSON, for `doctor --json` and for snapshots alike. */
#ifndef PMUKIT_DOCTOR_EXAM_JSON_H
#define PMUKIT_DOCTOR_EXAM_JSON_H

#include "base/json.h"
#include "doctor/exam.h"

#define PMK_SNAPSHOT_KIND "doctor-snapshot"
#define PMK_SNAPSHOT_FILE "snapshot.json"

enum {
	PMK_SNAPSHOT_VERSION = 1
};

/* Writes the member "tests": an object, or null if they have not run. */
void pmk_exam_write(struct pmk_json *json, const struct pmk_exam *exam);

/* Reads a snapshot's document. Fails with a message that starts with `name`. */
int pmk_exam_parse(struct pmk_arena *arena, struct pmk_exam *exam, const char *text, size_t size,
		   const char *name);

#endif
