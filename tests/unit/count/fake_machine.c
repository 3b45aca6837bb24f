/* SPDX-License-Identifier: MIT */
/* Made-up /sys and /proc trees. */
#include "unit.h"

#include "fake_machine.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[32];
static struct pmk_machine machine;

void fake_begin(void)
{
	fake_end(NULL);
	snprintf(root, sizeof(root), "machine-XXXXXX");
	assert_non_null(mkdtemp(root));
}

void fake_file(const char *text, const char *path, ...)
{
	char full[PATH_MAX];
	int length = snprintf(full, sizeof(full), "%s/", root);
	va_list arguments;
	FILE *file;

	va_start(arguments, path);
	vsnprintf(full + length, sizeof(full) - length, path, arguments);
	va_end(arguments);
	for (char *slash = strchr(full, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(full, 0777);
		*slash = '/';
	}
	file = fopen(full, "w");
	assert_non_null(file);
	fprintf(file, "%s\n", text);
	fclose(file);
}

void fake_cpus(const char *list, uint32_t midr)
{
	struct pmk_cpuset cpus;
	char text[32];

	assert_int_equal(pmk_cpuset_parse(list, &cpus), 0);
	pmk_cpuset_for_each(cpu, &cpus) {
		snprintf(text, sizeof(text), "0x%016x", midr);
		fake_file(text, "sys/devices/system/cpu/cpu%d/regs/identification/midr_el1", cpu);
		snprintf(text, sizeof(text), "0-%d", cpu);
		fake_file(text, "sys/devices/system/cpu/online");
	}
}

void fake_core_pmu(const char *name, int type, const char *cpus)
{
	char number[16];

	snprintf(number, sizeof(number), "%d", type);
	fake_file(number, FAKE_DEVICES "/%s/type", name);
	fake_file(cpus, FAKE_DEVICES "/%s/cpus", name);
	fake_file("config:0-15", FAKE_DEVICES "/%s/format/event", name);
	fake_file("config1:0", FAKE_DEVICES "/%s/format/long", name);
	fake_file("config1:1", FAKE_DEVICES "/%s/format/rdpmc", name);
	fake_file("event=0x0011", FAKE_DEVICES "/%s/events/cpu_cycles", name);
	fake_file("event=0x0008", FAKE_DEVICES "/%s/events/inst_retired", name);
}

struct pmk_machine *fake_read(void)
{
	pmk_machine_free(&machine);
	assert_int_equal(pmk_machine_read(&machine, root), 0);
	return &machine;
}

static int remove_entry(const char *path, const struct stat *info __attribute__((unused)),
			int kind __attribute__((unused)), struct FTW *walk __attribute__((unused)))
{
	return remove(path);
}

int fake_end(void **state __attribute__((unused)))
{
	pmk_machine_free(&machine);
	if (*root)
		nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	*root = '\0';
	return 0;
}
