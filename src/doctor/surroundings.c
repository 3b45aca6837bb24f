/* SPDX-License-Identifier: MIT */
/* Signs of a hypervisor or a container, and what the kernel logged of the PMU. */
#include "doctor/surroundings.h"

#include "base/file.h"
#include "base/text.h"
#include "base/util.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	MAX_LOG_BYTES = 64 << 20,
	MOST_LOG_LINES = 64,
	KERNEL_PRIORITIES = 8, /* above these, a record was written by a program */
};

const char *const pmk_hypervisor_labels[] = { "sys/hypervisor/type",
					      "sys/class/dmi/id/product_name",
					      "sys/class/dmi/id/sys_vendor", NULL };

const char *pmk_find_container(const char *root)
{
	static const char *const markers[] = { ".dockerenv", "run/.containerenv",
					       "run/systemd/container",
					       "var/run/secrets/kubernetes.io", NULL };
	const char *const *paths = markers;

	while (*paths && !pmk_path_exists("%s/%s", root, *paths))
		paths++;
	return *paths;
}

static bool names_hypervisor(const char *label)
{
	static const char *const makes[] = {
		"xen",	     "QEMU",	   "KVM",	"Virtual",    "VMware",
		"Parallels", "Hypervisor", "OpenStack", "Amazon EC2", "Compute Engine",
		"BOCHS",     "CLOUDH",	   "FIRECK",	"VRTUAL"
	};

	for (size_t i = 0; i < PMK_ARRAY_SIZE(makes); i++)
		if (strstr(label, makes[i]))
			return true;
	return false;
}

static const char *find_in_tree(const struct pmk_dt *tree)
{
	static const char *const machines[] = { "linux,dummy-virt", "xen,xenvm" };

	for (size_t i = 0; tree->node_count && i < PMK_ARRAY_SIZE(machines); i++)
		if (pmk_dt_compatible_has(tree->nodes[0], machines[i]))
			return machines[i];
	for (size_t i = 1; i < tree->node_count; i++)
		if (!tree->nodes[i]->parent->parent && !strcmp(tree->nodes[i]->name, "hypervisor"))
			return "/hypervisor";
	return NULL;
}

const char *pmk_find_hypervisor(struct pmk_arena *arena, const char *root,
				const struct pmk_dt *tree, const struct pmk_madt *madt)
{
	for (const char *const *path = pmk_hypervisor_labels; root && *path; path++) {
		char buffer[64];
		const char *label = pmk_read_text(buffer, sizeof(buffer), "%s/%s", root, *path);

		/* EC2 rents whole machines too, under the same vendor's name. */
		if (label && strstr(label, ".metal"))
			return NULL;
		if (label && names_hypervisor(label))
			return pmk_arena_copy(arena, label);
	}
	return names_hypervisor(madt->maker) ? pmk_trim(pmk_arena_copy(arena, madt->maker))
					     : find_in_tree(tree);
}

struct log {
	struct pmk_arena *arena;
	const char *text;
	size_t count;
};

/* What comes before the driver's words is a time, a device, or in a syslog the host's name. */
static void offer_line(struct log *log, const char *line)
{
	static const char *const starts[] = {
		"hw perfevents: ",	  "No ACPI PMU IRQ",	     "Unable to parse ACPI PMU IRQ",
		"mismatched PPIs",	  "Unable to associate CPU", "Unable to initialise PMU",
		"Failed to register PMU",
	};

	for (size_t i = 0; i < PMK_ARRAY_SIZE(starts) && log->count < MOST_LOG_LINES; i++) {
		const char *start = strstr(line, starts[i]);

		if (!start)
			continue;
		log->text = pmk_arena_printf(log->arena, "%s%.*s\n", log->text,
					     (int)PMK_MIN(strcspn(start, "\r\n"), 200), start);
		log->count++;
		return;
	}
}

/* Not syslog(2), for which a container's seccomp filter may kill us. */
static const char *read_kernel_log(struct log *log)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char record[8192];
	ssize_t size;

	if (fd < 0)
		return NULL;
	while ((size = read(fd, record, sizeof(record) - 1)) > 0) {
		record[size] = '\0';
		if (strtol(record, NULL, 10) < KERNEL_PRIORITIES)
			offer_line(log, record);
	}
	close(fd);
	return log->text;
}

const char *pmk_read_pmu_log(struct pmk_arena *arena, const char *root)
{
	struct log log = { arena, "", 0 };
	char *text;

	if (!*root)
		return read_kernel_log(&log);
	if (pmk_read_text_file(pmk_arena_printf(arena, "%s/" PMK_LOG_FILE, root), MAX_LOG_BYTES,
			       &text) < 0)
		return NULL;
	for (char *rest = text; rest;)
		offer_line(&log, strsep(&rest, "\n"));
	free(text);
	return log.text;
}

const char *pmk_log_line(struct pmk_arena *arena, const char *log, const char *text)
{
	const char *start = log ? strstr(log, text) : NULL;

	while (start && start > log && start[-1] != '\n')
		start--;
	return start ? pmk_arena_printf(arena, "%.*s", (int)strcspn(start, "\n"), start) : NULL;
}
