/* SPDX-License-Identifier: MIT */
/* Addresses and sizes that the C, the assembly and the lab must agree on. */
#ifndef PMUKIT_MONITOR_LAYOUT_H
#define PMUKIT_MONITOR_LAYOUT_H

#define RAM_BASE 0x40000000

/* QEMU loads a kernel at the start of RAM, and its other files from 128 MiB up. */
#define MONITOR_BASE 0x47e00000
#define MONITOR_SIZE 0x200000
#define MONITOR_ARGUMENTS (MONITOR_BASE + MONITOR_SIZE - 0x1000)

/* Where the guest finds the one page of ours that it may run: a gap among the GIC's pages. */
#define DETOUR_ADDRESS 0x08070000

#define MAX_CPUS 8
#define STACK_SIZE 0x4000
#define FRAME_SIZE 272

#endif
