/* SPDX-License-Identifier: MIT */
/* What the kernel lets this process count. */
#include "machine/policy.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Older headers lack CAP_PERFMON. */
enum {
	SYS_ADMIN_BIT = 21,
	PERFMON_BIT = 38
};

static bool read_sysctl(const char *root, const char *name, int *setting)
{
	char buffer[32];
	const char *text =
		pmk_read_text(buffer, sizeof(buffer), "%s/proc/sys/kernel/%s", root, name);

	if (text)
		*setting = (int)strtol(text, NULL, 10);
	return text;
}

struct pmk_policy pmk_policy_read(const char *root)
{
	struct pmk_policy policy = { 0 };
	char status[16384], buffer[32];
	const char *field;
	uint64_t capabilities;

	policy.has_perf_events = read_sysctl(root, "perf_event_paranoid", &policy.paranoid);
	policy.is_android = pmk_path_exists("%s/" PMK_ANDROID_MARKER, root) ||
			    pmk_path_exists("%s/system/bin/getprop", root);
	if (!pmk_read_text(status, sizeof(status), "%s/proc/self/status", root))
		return policy;
	field = pmk_find_field(status, "CapEff", buffer, sizeof(buffer));
	if (field && pmk_parse_u64(field, 16, &capabilities))
		policy.is_privileged =
			(capabilities >> SYS_ADMIN_BIT | capabilities >> PERFMON_BIT) & 1;
	field = pmk_find_field(status, "Seccomp", buffer, sizeof(buffer));
	policy.is_filtered = field && strcmp(field, "0") != 0;
	return policy;
}

int pmk_user_access(const char *root)
{
	int setting = -1;

	read_sysctl(root, "perf_user_access", &setting);
	return setting;
}
