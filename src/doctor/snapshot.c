/* SPDX-License-Identifier: MIT */
/* Saves the evidence. Only what is listed here goes in, so no name or serial number can. */
#include "doctor/snapshot.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/util.h"
#include "doctor/exam_json.h"
#include "doctor/surroundings.h"

#include <pmukit/pmukit.h>

#include <dirent.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
	MAX_COPIED_BYTES = 16 << 20
};

struct saver {
	struct pmk_arena arena;
	const struct pmk_evidence *evidence;
	const char *directory;
	int error; /* the first errno */
};

#define format(saver, ...) pmk_arena_printf(&(saver)->arena, __VA_ARGS__)

static void check(struct saver *saver, bool succeeded)
{
	if (!succeeded && !saver->error)
		saver->error = errno ? errno : EIO;
}

/* The file's place in the snapshot, with the directories above it made. */
static const char *place(struct saver *saver, const char *name)
{
	char *path = format(saver, "%s/%s", saver->directory, name);

	for (char *slash = path + strlen(saver->directory);
	     !saver->arena.failed && (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0777);
	}
	return path;
}

static void save(struct saver *saver, const char *name, const void *bytes, size_t size)
{
	gzFile file = gzopen(place(saver, name), pmk_ends_with(name, ".gz") ? "wbe" : "wbeT");

	check(saver, file && gzwrite(file, bytes, size) == (int)size);
	if (file)
		check(saver, gzclose(file) == Z_OK);
}

static void save_text(struct saver *saver, const char *name, const char *text)
{
	save(saver, name, text, strlen(text));
}

static ssize_t read_original(struct saver *saver, const char *name, char **contents)
{
	return pmk_read_file(format(saver, "%s/%s", saver->evidence->machine.root, name),
			     MAX_COPIED_BYTES, contents);
}

static void copy(struct saver *saver, const char *name)
{
	char *contents;
	ssize_t size = read_original(saver, name, &contents);

	if (size >= 0)
		save(saver, name, contents, size);
	free(contents);
}

/* Copies the lines that start with one of the keys, which end with NULL. */
static void copy_lines(struct saver *saver, const char *name, const char *const *keys)
{
	char *text, *end;

	if (read_original(saver, name, &text) < 0)
		return;
	end = text;
	for (char *line = text, *next; *line; line = next) {
		const char *const *key = keys;

		next = line + strcspn(line, "\n");
		next += *next == '\n';
		while (*key && !pmk_starts_with(line, *key))
			key++;
		if (*key)
			end = (char *)memmove(end, line, next - line) + (next - line);
	}
	save(saver, name, text, end - text);
	free(text);
}

/* Git and some archivers drop an empty directory, so each gets a file. */
static void copy_presence(struct saver *saver, const char *directory)
{
	if (pmk_path_exists("%s/%s", saver->evidence->machine.root, directory))
		save_text(saver, format(saver, "%s/.keep", directory), "");
}

static void save_cpus(struct saver *saver)
{
	static const char *const lists[] = { "online", "possible", "present" };
	const char *top = "sys/devices/system/cpu";

	copy_lines(saver, "proc/cpuinfo",
		   (const char *const[]){ "processor", "model name", "CPU ", "\n", NULL });
	for (size_t i = 0; i < PMK_ARRAY_SIZE(lists); i++)
		copy(saver, format(saver, "%s/%s", top, lists[i]));
	pmk_cpuset_for_each(cpu, &saver->evidence->machine.online)
		copy(saver, format(saver, "%s/cpu%d/regs/identification/midr_el1", top, cpu));
}

static void save_pmus(struct saver *saver)
{
	const struct pmk_machine *machine = &saver->evidence->machine;
	const char *top = "sys/bus/event_source/devices";

	copy(saver, format(saver, "%s/software/type", top));
	for (size_t i = 0; i < machine->core_pmu_count; i++) {
		copy(saver, format(saver, "%s/%s/type", top, machine->pmus[i].name));
		copy(saver, format(saver, "%s/%s/cpus", top, machine->pmus[i].name));
	}
}

static void save_kernel(struct saver *saver)
{
	const struct pmk_evidence *evidence = saver->evidence;

	copy(saver, "proc/sys/kernel/osrelease");
	copy(saver, "proc/sys/kernel/perf_event_paranoid");
	copy(saver, "proc/sys/kernel/perf_user_access");
	copy_lines(saver, "proc/self/status",
		   (const char *const[]){ "CapEff:", "Seccomp:", "Cpus_allowed_list:", NULL });
	copy_presence(saver, PMK_DRIVERS_PATH);
	for (const struct pmk_driver *const *driver = pmk_drivers; *driver; driver++)
		copy_presence(saver, format(saver, PMK_DRIVERS_PATH "/%s", (*driver)->name));
	if (evidence->config.is_read)
		save_text(saver, evidence->config_path + 1,
			  pmk_kconfig_format(&saver->arena, &evidence->config));
	if (evidence->log)
		save_text(saver, PMK_LOG_FILE, evidence->log);
}

static void save_surroundings(struct saver *saver)
{
	if (saver->evidence->container)
		save_text(saver, saver->evidence->container, "");
	if (saver->evidence->policy.is_android)
		save_text(saver, PMK_ANDROID_MARKER, "");
	for (const char *const *path = pmk_hypervisor_labels; *path; path++)
		copy(saver, *path);
}

static void save_node(struct saver *saver, const struct pmk_dt_node *node)
{
	const char *path = format(saver, PMK_TREE_PATH "%s", pmk_dt_path(&saver->arena, node));

	if (pmk_path_exists("%s/%s/name", saver->directory, path))
		return;
	save(saver, format(saver, "%s/name", path), format(saver, "%s", node->name),
	     strcspn(node->name, "@"));
	for (size_t key = 0; key < PMK_DT_KEYS; key++)
		if (node->values[key].bytes)
			save(saver, format(saver, "%s/%s", path, pmk_dt_key_names[key]),
			     node->values[key].bytes, node->values[key].size);
}

static void save_firmware(struct saver *saver)
{
	const struct pmk_dt *tree = &saver->evidence->board.tree;

	copy_presence(saver, "sys/firmware/acpi");
	if (saver->evidence->madt.cpu_count)
		copy(saver, PMK_MADT_PATH);
	for (size_t i = 0; i < tree->node_count; i++)
		if (pmk_board_needs(tree->nodes[i]))
			for (const struct pmk_dt_node *node = tree->nodes[i]; node;
			     node = node->parent)
				save_node(saver, node);
}

static void save_exam(struct saver *saver)
{
	struct pmk_json json = { .stream = fopen(place(saver, PMK_SNAPSHOT_FILE), "we") };

	check(saver, json.stream);
	if (!json.stream)
		return;
	pmk_json_begin_document(&json, PMK_SNAPSHOT_KIND);
	pmk_json_u64(&json, "version", PMK_SNAPSHOT_VERSION);
	pmk_json_string(&json, "pmukit", pmk_version());
	pmk_exam_write(&json, &saver->evidence->exam);
	pmk_json_end_document(&json);
	check(saver, !ferror(json.stream));
	check(saver, fclose(json.stream) == 0);
}

/* Spares the directory itself. */
static int remove_entry(const char *path, const struct stat *info __attribute__((unused)),
			int type __attribute__((unused)), struct FTW *walk)
{
	return walk->level ? remove(path) : 0;
}

static bool is_empty(const char *path)
{
	DIR *directory = opendir(path);
	const struct dirent *entry;

	if (!directory)
		return false;
	do
		entry = readdir(directory);
	while (entry && (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")));
	closedir(directory);
	errno = ENOTEMPTY;
	return !entry;
}

static void fill(struct saver *saver)
{
	/* Empty until the end, so that an interrupted save is not taken for a whole one. */
	save_text(saver, PMK_SNAPSHOT_FILE, "");
	save_cpus(saver);
	save_pmus(saver);
	save_kernel(saver);
	save_surroundings(saver);
	save_firmware(saver);
	save_exam(saver);
	if (saver->arena.failed)
		saver->error = ENOMEM;
	if (saver->error)
		nftw(format(saver, "%s/.", saver->directory), remove_entry, 16,
		     FTW_DEPTH | FTW_PHYS);
}

/* In place, as no rename can replace the working directory or a container's volume. */
int pmk_snapshot_write(const struct pmk_evidence *evidence, const char *directory)
{
	struct saver saver = { .evidence = evidence, .directory = directory };
	bool is_new = mkdir(directory, 0777) == 0;

	check(&saver, is_new || (errno == EEXIST && is_empty(directory)));
	if (!saver.error)
		fill(&saver);
	if (saver.error && is_new)
		rmdir(directory);
	pmk_arena_free(&saver.arena);
	return saver.error ? pmk_fail(saver.error, "cannot save the snapshot as %s: %s", directory,
				      strerror(saver.error))
			   : 0;
}
