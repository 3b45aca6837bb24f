/* SPDX-License-Identifier: MIT */
/* A live test of whether a counter's overflow interrupts when it happens, and not just some time.
 */
#ifndef PMUKIT_PERF_OVERFLOW_H
#define PMUKIT_PERF_OVERFLOW_H

#include "perf/probe.h"

/*
 * Samples a loop that makes no system call, on the current CPU, and holds the samples against the
 * count. `code` must be the PMU's number for cycles or for instructions. It takes under 3 ms.
 */
enum pmk_answer pmk_overflows_on_time(const struct pmk_pmu *pmu, const struct pmk_probe *probe,
				      uint64_t code);

#endif
