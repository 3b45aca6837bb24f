/* SPDX-License-Identifier: MIT */
/* Made-up /sys and /proc trees, for machines that the lab cannot stage. */
#ifndef PMUKIT_TESTS_FAKE_MACHINE_H
#define PMUKIT_TESTS_FAKE_MACHINE_H

#include "machine/machine.h"

#define FAKE_A55 0x412fd050
#define FAKE_A76 0x414fd0b1
#define FAKE_X1 0x411fd440
#define FAKE_DEVICES "sys/bus/event_source/devices"

/* Starts a new, empty tree. */
void fake_begin(void);

/* Writes a file in it, making its directories. */
void fake_file(const char *text, const char *path, ...) __attribute__((format(printf, 2, 3)));

/* Online CPUs must be added in order. */
void fake_cpus(const char *list, uint32_t midr);

/* A PMUv3 that has cycles and instructions. */
void fake_core_pmu(const char *name, int type, const char *cpus);

/* Reads the tree. The machine lasts until fake_end(), which also serves as a test's teardown. */
struct pmk_machine *fake_read(void);
int fake_end(void **state);

#endif
