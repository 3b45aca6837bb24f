/* SPDX-License-Identifier: MIT */
/* A diagnosis on standard output. */
#ifndef PMUKIT_CLI_DOCTOR_OUTPUT_H
#define PMUKIT_CLI_DOCTOR_OUTPUT_H

#include "doctor/diagnosis.h"

void cli_doctor_write_json(const struct pmk_diagnosis *diagnosis);
int cli_doctor_write_text(struct pmk_diagnosis *diagnosis);

#endif
