/* SPDX-License-Identifier: MIT */
/* What the kernel lets this process count. */
#ifndef PMUKIT_MACHINE_POLICY_H
#define PMUKIT_MACHINE_POLICY_H

#include <stdbool.h>

struct pmk_policy {
	bool has_perf_events; /* the kernel has the sysctl below, and so the system call */
	int paranoid;	      /* kernel.perf_event_paranoid */
	bool is_privileged;   /* CAP_PERFMON or CAP_SYS_ADMIN, perhaps only in a user namespace */
	bool is_filtered;     /* by seccomp */
	bool is_android;      /* where a property, security.perf_harden, sets the paranoid level */
};

/* A file whose presence shows Android. */
#define PMK_ANDROID_MARKER "system/build.prop"

/* `root` is "" for this machine. */
struct pmk_policy pmk_policy_read(const char *root);

/* kernel.perf_user_access, or -1 where the kernel does not have it. */
int pmk_user_access(const char *root);

#endif
