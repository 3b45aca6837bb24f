/* SPDX-License-Identifier: MIT */
/* Which device-tree nodes describe a CPU's PMU, and which driver of Linux takes each. */
#include "cause/drivers.h"

#include "base/text.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* The oldest and newest kernels whose drivers the table was checked against. */
#define OLDEST_CHECKED PMK_LINUX(6, 1)
#define NEWEST_CHECKED PMK_LINUX(6, 12)

const struct pmk_driver pmk_pmuv3_driver = { "armv8-pmu", "ARM_PMUV3", PMK_LINUX(6, 4) };
const struct pmk_driver pmk_armv7_driver = { "armv7-pmu", "ARM_V7_PMU", PMK_LINUX(6, 11) };
static const struct pmk_driver armv6_driver = { "armv6-pmu", "ARM_V6_PMU", PMK_LINUX(6, 11) };
static const struct pmk_driver apple_driver = { "apple-m1-cpu-pmu", "APPLE_M1_CPU_PMU",
						PMK_LINUX(5, 18) };

const struct pmk_driver *const pmk_drivers[] = { &pmk_pmuv3_driver, &pmk_armv7_driver,
						 &armv6_driver, &apple_driver, NULL };

/* Each name stands for PREFIX NAME "-pmu". Between the two versions, a kernel may go either way. */
static const struct family {
	const struct pmk_driver *driver;
	const char *prefix;
	const char *names;
	int absent_until, present_since;
} families[] = {
	{ &pmk_pmuv3_driver, "arm,cortex-", "a53 a57 a72", 0, 0 },
	{ &pmk_pmuv3_driver, "arm,cortex-", "a34 a35 a55 a65 a73 a75 a76 a77 a78 a510 a710 x1 x2",
	  0, OLDEST_CHECKED },
	{ &pmk_pmuv3_driver, "arm,cortex-", "a520 a715 a720 a725 x3 x4 x925", OLDEST_CHECKED,
	  NEWEST_CHECKED },
	{ &pmk_pmuv3_driver, "arm,neoverse-", "e1 n1 n2 v1", 0, OLDEST_CHECKED },
	{ &pmk_pmuv3_driver, "arm,neoverse-", "n3 v2 v3 v3ae", OLDEST_CHECKED, NEWEST_CHECKED },
	{ &pmk_pmuv3_driver, "", "cavium,thunder brcm,vulcan nvidia,carmel nvidia,denver", 0,
	  OLDEST_CHECKED },
	{ &pmk_pmuv3_driver, "", "arm,rainier samsung,mongoose", NEWEST_CHECKED, PMK_LINUX(7, 0) },
	{ &pmk_armv7_driver, "arm,cortex-", "a5 a7 a8 a9 a12 a15 a17", 0, 0 },
	{ &pmk_armv7_driver, "qcom,", "krait scorpion scorpion-mp", 0, 0 },
	{ &armv6_driver, "arm,", "arm1136 arm1176", 0, 0 },
	{ &apple_driver, "apple,", "icestorm firestorm blizzard avalanche", 0, NEWEST_CHECKED },
};

static bool is_member(const struct family *family, const char *compatible)
{
	size_t length;

	if (!pmk_starts_with(compatible, family->prefix))
		return false;
	compatible += strlen(family->prefix);
	for (const char *name = family->names; *name; name += length + (name[length] == ' ')) {
		length = strcspn(name, " ");
		if (strncmp(compatible, name, length) == 0 && !strcmp(compatible + length, "-pmu"))
			return true;
	}
	return false;
}

static struct pmk_match match_one(const char *compatible, int version)
{
	if (strcmp(compatible, PMK_PMUV3_COMPATIBLE) == 0)
		return (struct pmk_match){ &pmk_pmuv3_driver, NULL, true };
	for (size_t i = 0; i < PMK_ARRAY_SIZE(families); i++) {
		const struct family *family = &families[i];

		if (!is_member(family, compatible))
			continue;
		if (version && version <= family->absent_until)
			return (struct pmk_match){ NULL, NULL, true };
		return (struct pmk_match){ family->driver, NULL, version >= family->present_since };
	}
	return (struct pmk_match){ NULL, NULL, version <= NEWEST_CHECKED };
}

struct pmk_match pmk_match_driver(const char *list, size_t size, int version)
{
	struct pmk_match best = { .is_sure = true };

	for (const char *name = list; name < list + size; name += strlen(name) + 1) {
		struct pmk_match match = match_one(name, version);

		if (!best.driver && (match.driver || !match.is_sure))
			best = match;
		else if (match.driver == best.driver)
			best.is_sure |= match.driver && match.is_sure;
		else if (match.driver)
			best.fallback = match.driver;
	}
	return best;
}

bool pmk_is_cpu_pmu(const struct pmk_node_facts *node)
{
	const char *first = node->compatible;

	if (!node->compatible_size)
		return false;
	if (pmk_match_driver(first, node->compatible_size, 0).driver)
		return true;
	if (node->has_reg || strstr(first, "dsu") || strstr(first, "statistical"))
		return false;
	if (strstr(first, "pmu"))
		return node->has_interrupts || pmk_starts_with(first, "arm,");
	return node->has_interrupts &&
	       (!strcmp(node->name, "pmu") || !strcmp(node->name, "arm-pmu"));
}

bool pmk_status_is_okay(const char *status)
{
	return !status || strcmp(status, "okay") == 0 || strcmp(status, "ok") == 0;
}

enum pmk_answer pmk_is_populated(const char *name, const char *list, size_t size)
{
	static const char *const buses[] = { "simple-bus",   "simple-mfd",    "isa",
					     "arm,amba-bus", "simple-pm-bus", "ti,sysc" };

	if (strcmp(name, "firmware") == 0)
		return PMK_YES;
	for (const char *compatible = list; size && compatible < list + size;
	     compatible += strlen(compatible) + 1)
		for (size_t i = 0; i < PMK_ARRAY_SIZE(buses); i++)
			if (strcmp(compatible, buses[i]) == 0)
				return PMK_YES;
	return size ? PMK_UNKNOWN : PMK_NO;
}

int pmk_linux_version(const char *release)
{
	char *end;
	unsigned long major = strtoul(release, &end, 10);
	unsigned long minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 1000;

	return major && major < 1000 && minor < 1000 ? (int)PMK_LINUX(major, minor) : 0;
}
