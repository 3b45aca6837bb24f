/* SPDX-License-Identifier: MIT */
/* Opens a profile, and tells what kind of file it is. */
#include "base/error.h"
#include "profile/format.h"
#include "profile/readers.h"

#include <pmukit/pmukit.h>

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* On disk if it can be, as a profile may be large; Android has no /tmp. */
static FILE *open_temporary(void)
{
	FILE *file = tmpfile();
	int fd = file ? -1 : memfd_create("pmukit-input", MFD_CLOEXEC);

	if (fd >= 0 && !(file = fdopen(fd, "w+")))
		close(fd);
	return file;
}

/* The file is read twice, so a pipe goes into a temporary file first. */
static FILE *spool(FILE *pipe)
{
	FILE *copy = open_temporary();
	char block[1 << 16];
	size_t size;

	while (copy && (size = fread(block, 1, sizeof(block), pipe)))
		if (fwrite(block, 1, size, copy) != size)
			break;
	if (copy && !ferror(pipe) && !ferror(copy) && !fflush(copy))
		return copy;
	pmk_set_error("cannot be copied to a temporary file: %s", strerror(errno));
	if (copy)
		fclose(copy);
	return NULL;
}

static int read_regular(struct pmk_profile *profile, FILE *file)
{
	struct stat status;
	uint64_t magic = 0;

	if (fstat(fileno(file), &status))
		return pmk_fail(errno, "cannot be read: %s", strerror(errno));
	if (!status.st_size)
		return pmk_fail(ENODATA, "is empty");
	profile->origin.file_time = status.st_mtime;
	rewind(file);
	if (fread(&magic, sizeof(magic), 1, file) == 1 && magic == PMK_FILE_MAGIC)
		return pmk_read_perf_data(profile, fileno(file), status.st_size);
	if (magic == __builtin_bswap64(PMK_FILE_MAGIC))
		return pmk_fail(ENOTSUP, "is from a machine of the other byte order");
	rewind(file);
	return pmk_read_dump(profile, file);
}

static int read_any(struct pmk_profile *profile, FILE *file)
{
	struct stat status;
	FILE *copy;
	int error;

	if (fstat(fileno(file), &status) || S_ISREG(status.st_mode))
		return read_regular(profile, file);
	if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode))
		return pmk_fail(EINVAL, "is a %s, not a file",
				S_ISDIR(status.st_mode) ? "directory" : "device");
	copy = spool(file);
	if (!copy)
		return -EIO;
	error = read_regular(profile, copy);
	fclose(copy);
	return error;
}

int pmk_profile_read(struct pmk_profile *profile, const struct pmk_profile_options *options)
{
	bool is_stdin = strcmp(options->path, "-") == 0;
	FILE *file = is_stdin ? stdin : fopen(options->path, "re");
	int error;

	*profile = (struct pmk_profile){ .options = *options };
	if (!file)
		return pmk_fail(errno, "cannot read %s: %s", options->path, strerror(errno));
	error = read_any(profile, file);
	if (!is_stdin)
		fclose(file);
	if (error)
		return pmk_fail(error, "%s %s", is_stdin ? "the input" : options->path,
				pmk_error());
	for (size_t i = 0; i < profile->events.count; i++) {
		struct pmk_profile_event *event = profile->events.items[i];

		/* Our own recorder has named the cause, if it knew one. */
		if (!event->total.samples &&
		    !(event->is_judged && event->verdict.status != PMK_EXACT))
			pmk_profile_doubt(
				profile, event, PMK_NOT_COUNTED, "no-samples", "%s",
				event->verdict.status != PMK_EXACT
					? "no samples are left"
					: "there are no samples: the run was shorter than "
					  "one period, or no overflow interrupt came");
	}
	return pmk_arena_check(&profile->arena);
}
