/* SPDX-License-Identifier: MIT */
/* Finding the files that a profile names, and only those that really ran. */
#include "profile/search.h"

#include "base/file.h"
#include "base/util.h"

#include <elfutils/libdwelf.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_DIRECTORY "/usr/lib/debug"

struct search {
	struct pmk_profile *profile;
	const struct pmk_module *module;
	struct pmk_binary *binary;
	const char *impostor; /* the first file in the right place that has another build id */
	struct pmk_build_id impostor_id;
};

#define text_of(profile, ...) pmk_arena_printf(&(profile)->arena, __VA_ARGS__)

static bool accept_elf(struct search *search, Elf *elf, const char *root, const char *path)
{
	const struct pmk_build_id *wanted = &search->module->build_id;
	struct pmk_build_id found;

	if (!elf)
		return false;
	found = pmk_elf_build_id(elf);
	if (wanted->size && !pmk_build_id_equal(wanted, &found)) {
		if (!search->impostor) {
			search->impostor = path;
			search->impostor_id = found;
		}
		elf_end(elf);
		return false;
	}
	search->binary->elf = elf;
	search->binary->root = root;
	search->binary->path = path;
	return true;
}

static bool try_path(struct search *search, const char *root, const char *path)
{
	path = text_of(search->profile, "%s%s", root, path);
	return accept_elf(search, pmk_elf_open(path), root, path);
}

static const char *by_build_id(struct pmk_profile *profile, const struct pmk_build_id *id,
			       const char *suffix)
{
	struct pmk_word hex = pmk_build_id_text(id);

	return text_of(profile, "/.build-id/%.2s/%s%s", hex.text, hex.text + 2, suffix);
}

/* perf keeps a copy of each file that it has sampled. */
static bool try_cache(struct search *search, const char *name)
{
	const char *home = getenv("HOME");

	return home && search->module->build_id.size &&
	       try_path(search, "",
			text_of(search->profile, "%s/.debug%s", home,
				by_build_id(search->profile, &search->module->build_id, name)));
}

static bool is_this_kernel(const struct pmk_origin *origin)
{
	struct utsname system;

	return uname(&system) == 0 && origin->release && origin->host &&
	       !strcmp(origin->release, system.release) && !strcmp(origin->host, system.nodename);
}

static bool try_own_vdso(struct search *search)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	size_t size;

	if (!header ||
	    (!search->module->build_id.size && !is_this_kernel(&search->profile->origin)))
		return false;
	size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	search->binary->images[0] = memcpy(pmk_must(malloc(size)), header, size);
	elf_version(EV_CURRENT);
	return accept_elf(search, elf_memory(search->binary->images[0], size), "", "[vdso]");
}

/* The root of the recorded process, if one with its number lives in a container; else NULL. */
static const char *container_root(struct pmk_profile *profile, int32_t pid)
{
	const char *root = text_of(profile, "/proc/%d/root", pid);
	struct stat theirs, ours;

	if (stat(text_of(profile, "/proc/%d/ns/mnt", pid), &theirs) ||
	    stat("/proc/self/ns/mnt", &ours))
		return NULL;
	if (theirs.st_ino == ours.st_ino &&
	    (stat(root, &theirs) || stat("/", &ours) ||
	     (theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino)))
		return NULL;
	return root;
}

static bool try_places(struct search *search)
{
	const struct pmk_module *module = search->module;
	const char *symfs = search->profile->options.symfs, *container;

	if (module->path[0] != '/')
		return strcmp(module->path, "[vdso]") == 0 &&
		       (try_own_vdso(search) || try_cache(search, "/vdso"));
	if (symfs)
		return try_path(search, symfs, module->path) ||
		       try_path(search, symfs, text_of(search->profile, "/%s", module->name)) ||
		       try_cache(search, "/elf");
	container = container_root(search->profile, module->pid);
	return (container && try_path(search, container, module->path)) ||
	       try_path(search, "", module->path) || try_cache(search, "/elf");
}

static void warn_if_newer(const struct search *search)
{
	struct pmk_profile *profile = search->profile;
	struct stat status;

	if (!profile->options.symfs && profile->origin.file_time &&
	    stat(search->binary->path, &status) == 0 && status.st_mtime > profile->origin.file_time)
		pmk_profile_warn(profile, "binary-newer",
				 "%s is newer than the profile, which has no build id for it: "
				 "its names may be wrong",
				 search->binary->path);
}

void pmk_find_program(struct pmk_profile *profile, const struct pmk_module *module,
		      struct pmk_binary *binary)
{
	struct search search = { profile, module, binary, NULL, { 0 } };
	bool is_found = try_places(&search);

	if (module->path[0] != '/')
		return;
	if (search.impostor)
		pmk_profile_warn(
			profile, "build-id-mismatch",
			"%s has changed since the recording (build id %s, now %s): %s%s",
			search.impostor, pmk_build_id_text(&module->build_id).text,
			search.impostor_id.size ? pmk_build_id_text(&search.impostor_id).text
						: "none",
			is_found ? "its names come from " : "its samples are left without names",
			is_found ? binary->path : "");
	else if (!is_found)
		pmk_profile_warn(profile, "binary-missing",
				 "no readable ELF file was found for %s%s%s", module->path,
				 profile->options.symfs ? " under "
							: "; give its directory with --symfs",
				 profile->options.symfs ? profile->options.symfs : "");
	else if (!module->build_id.size)
		warn_if_newer(&search);
}

static Elf *open_debug_file(const char *path, const struct pmk_build_id *id, GElf_Word crc)
{
	Elf *elf = pmk_elf_open(path);
	struct pmk_build_id found;
	const char *bytes;
	size_t size;

	if (!elf)
		return NULL;
	found = pmk_elf_build_id(elf);
	bytes = elf_rawfile(elf, &size);
	if (id->size ? pmk_build_id_equal(id, &found)
		     : crc32_z(0, (const Bytef *)bytes, size) == crc)
		return elf;
	elf_end(elf);
	return NULL;
}

Elf *pmk_find_debug_file(struct pmk_profile *profile, const struct pmk_module *module,
			 const struct pmk_binary *binary)
{
	struct pmk_build_id id = pmk_elf_build_id(binary->elf);
	const char *roots[] = { binary->root, "" };
	int here = strrchr(binary->path, '/') ? strrchr(binary->path, '/') - binary->path : 0;
	GElf_Word crc = 0;
	const char *link = dwelf_elf_gnu_debuglink(binary->elf, &crc), *paths[6];
	size_t count = 0;
	Elf *elf = NULL;

	for (size_t i = 0; i < (*binary->root ? 2U : 1U); i++) {
		if (id.size > 1)
			paths[count++] = text_of(profile, "%s" DEBUG_DIRECTORY "%s", roots[i],
						 by_build_id(profile, &id, ".debug"));
		if (link)
			paths[count++] =
				text_of(profile, "%s" DEBUG_DIRECTORY "%.*s%s", roots[i],
					(int)(module->name - module->path), module->path, link);
	}
	if (link) {
		paths[count++] = text_of(profile, "%.*s/.debug/%s", here, binary->path, link);
		paths[count++] = text_of(profile, "%.*s/%s", here, binary->path, link);
	}
	for (size_t i = 0; i < count && !elf; i++)
		if (strcmp(paths[i], binary->path) != 0)
			elf = open_debug_file(paths[i], &id, crc);
	return elf;
}

static FILE *open_text(const char *path)
{
	int fd = pmk_open_regular(path);

	return fd < 0 ? NULL : pmk_must(fdopen(fd, "r"));
}

/* A process in a container names its map after its own idea of its number. */
static FILE *open_map_in_container(struct pmk_profile *profile, int32_t pid)
{
	const char *root = container_root(profile, pid), *last;
	char status[4096], numbers[256];

	if (!root || !pmk_read_text(status, sizeof(status), "/proc/%d/status", pid) ||
	    !pmk_find_field(status, "NSpid", numbers, sizeof(numbers)))
		return NULL;
	last = strrchr(numbers, '\t');
	return open_text(text_of(profile, "%s/tmp/perf-%s.map", root, last ? last + 1 : numbers));
}

FILE *pmk_find_jit_map(struct pmk_profile *profile, const struct pmk_module *module)
{
	const char *symfs = profile->options.symfs;
	const char *path = text_of(profile, "%s/tmp/perf-%d.map", symfs ? symfs : "", module->pid);
	FILE *file = symfs ? NULL : open_map_in_container(profile, module->pid);

	if (!file)
		file = open_text(path);
	if (!file)
		pmk_profile_warn(profile, "jit-map-missing",
				 "process %d ran generated code, and there is no %s to name it",
				 module->pid, path);
	return file;
}

FILE *pmk_find_kallsyms(struct pmk_profile *profile, const struct pmk_module *module)
{
	const struct pmk_profile_options *options = &profile->options;
	struct pmk_build_id running = pmk_kernel_build_id();
	bool is_running = module->build_id.size && running.size
				  ? pmk_build_id_equal(&module->build_id, &running)
				  : is_this_kernel(&profile->origin);
	FILE *file = NULL;

	if (options->kallsyms)
		file = open_text(options->kallsyms);
	else if (options->symfs)
		file = open_text(text_of(profile, "%s/proc/kallsyms", options->symfs));
	if (!file && is_running)
		file = open_text("/proc/kallsyms");
	if (!file)
		pmk_profile_warn(profile, "kernel-symbols-missing",
				 "the recorded kernel is not known to be this one: for its names, "
				 "give --kallsyms or --vmlinux");
	return file;
}
