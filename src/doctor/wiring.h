/* SPDX-License-Identifier: MIT */
/* From a PMU node's interrupts to the CPUs that Linux will count on. */
#ifndef PMUKIT_DOCTOR_WIRING_H
#define PMUKIT_DOCTOR_WIRING_H

#include "doctor/board.h"

/* Fills the PMU's `wiring`, `interrupts`, `flaw` and `cpus`. The board's CPUs must be known. */
void pmk_trace_wiring(struct pmk_arena *arena, const struct pmk_board *board,
		      struct pmk_board_pmu *pmu);

#endif
