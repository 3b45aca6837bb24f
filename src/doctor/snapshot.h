/* SPDX-License-Identifier: MIT */
/* Saves this machine's evidence as a directory that pmk_evidence_read_machine() reads back. */
#ifndef PMUKIT_DOCTOR_SNAPSHOT_H
#define PMUKIT_DOCTOR_SNAPSHOT_H

#include "doctor/evidence.h"

/* The directory must be absent or empty. A failure leaves it so. */
int pmk_snapshot_write(const struct pmk_evidence *evidence, const char *directory);

#endif
