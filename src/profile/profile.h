/* SPDX-License-Identifier: MIT */
/*
 * A profile in memory: each distinct stack once, with its samples. A stack is made of locations,
 * which are places in files. They get their names last, once each, from pmk_profile_name_frames().
 */
#ifndef PMUKIT_PROFILE_PROFILE_H
#define PMUKIT_PROFILE_PROFILE_H

#include "profile/pool.h"
#include "result/verdict.h"

enum {
	PMK_MAX_STACK_DEPTH = 1024, /* a deeper stack loses its outermost frames */
	PMK_MAX_BUILD_ID = 20,	    /* as perf.data stores it */
};

#define PMK_KERNEL_NAME "[kernel.kallsyms]" /* as perf.data has it */
#define PMK_INLINED_MARK " (inlined)"	    /* ends the name of an inlined function */

struct pmk_profile_options {
	const char *path;     /* "-" is standard input */
	const char *symfs;    /* a copy of the recorded machine's root, or NULL */
	const char *elf;      /* a bare-metal dump's image, or the kernel's vmlinux; or NULL */
	const char *kallsyms; /* a copy of the recorded machine's /proc/kallsyms, or NULL */
	bool no_demangling;
};

struct pmk_tally {
	uint64_t samples;
	uint64_t weight; /* their summed periods */
};

struct pmk_profile_event {
	struct pmk_tally total;
	struct pmk_verdict verdict;
	const char *note;      /* worth knowing, but no flaw; or NULL */
	const char *requested; /* the event that this one stood in for, or NULL */
	uint64_t period;       /* one of these two is 0 */
	uint64_t frequency;
	uint64_t lost;
	uint64_t throttles;
	bool is_judged; /* by whoever recorded it */
	bool has_count; /* whether its counter ran, and was read */
	uint64_t count;
	uint64_t shortfall;
	bool has_stacks;
	bool is_clock; /* its weight is in nanoseconds */
	char name[];
};

struct pmk_thread {
	const char *name; /* its last */
	int32_t pid;
	int32_t tid;
};

struct pmk_build_id {
	uint8_t size; /* 0 if unknown */
	uint8_t bytes[PMK_MAX_BUILD_ID];
};

enum pmk_module_kind {
	PMK_MODULE_OPAQUE, /* has no symbols */
	PMK_MODULE_FILE,   /* offsets are in the file; for the other kinds they are addresses */
	PMK_MODULE_KERNEL,
	PMK_MODULE_JIT,
	PMK_MODULE_IMAGE, /* bare metal */
};

/* A program, a library, the kernel, or one process's generated code. */
struct pmk_module {
	enum pmk_module_kind kind;
	const char *name; /* without its directory */
	int32_t pid;	  /* of a process that mapped it */
	struct pmk_pool locations;
	struct pmk_pool functions;
	struct pmk_pool inlined_functions;
	struct pmk_binary *binary; /* NULL until it is needed */
	struct pmk_build_id build_id;
	char path[];
};

struct pmk_function {
	const char *name;  /* for people */
	const char *label; /* for forms with no column of libraries: "[libz.so]" if unknown */
	const struct pmk_module *module;
	bool is_inlined;
	char symbol[]; /* as the linker spells it; empty if unknown */
};

struct pmk_frame {
	struct pmk_function *function;
	const char *file; /* NULL if unknown */
	unsigned int line;
};

struct pmk_location {
	struct pmk_module *module;
	size_t frame_count;
	struct pmk_frame *frames; /* inlined functions, innermost first, and then the real one */
	const struct pmk_unwind_rules *rules; /* NULL until they are needed */
	uint64_t offset;		      /* of a caller: within its call instruction */
};

struct pmk_stack_key {
	struct pmk_profile_event *event;
	const struct pmk_thread *thread;
	const char *core_type;
};

struct pmk_stack {
	struct pmk_tally tally;
	size_t depth;
	struct pmk_stack_key key;
	struct pmk_location *locations[]; /* the sampled one first */
};

/* A stack that is being put together. */
struct pmk_stack_draft {
	size_t depth;
	struct pmk_stack_key key;
	struct pmk_location *locations[PMK_MAX_STACK_DEPTH];
};

struct pmk_warning {
	const char *id;
	char text[];
};

/* The recorded machine. Each text is NULL if the file does not say. */
struct pmk_origin {
	const char *command;
	const char *host;
	const char *release;
	const char *arch;
	uint64_t duration_ns; /* from the first sample to the last */
	int64_t file_time;    /* when the profile was last written, in seconds */

	/* A symbol of the kernel or the image, and where it was; 0 if unknown. */
	const char *anchor;
	uint64_t anchor_address;
};

struct pmk_profile {
	struct pmk_profile_options options;
	struct pmk_origin origin;
	struct pmk_arena arena;
	struct pmk_pool events;
	struct pmk_pool stacks;
	struct pmk_pool modules;
	struct pmk_pool warnings;
	struct pmk_pool texts;
};

/*
 * Reads perf.data or a bare-metal dump. A damaged file gives what is readable, with a status that
 * says so; it fails only if nothing is. Free the profile also after a failure.
 */
int pmk_profile_read(struct pmk_profile *profile, const struct pmk_profile_options *options);
void pmk_profile_free(struct pmk_profile *profile);

/* Gives every location its frames. Lines and inlined functions cost reading the DWARF. */
void pmk_profile_name_frames(struct pmk_profile *profile, bool with_lines, bool with_inlined);

static inline struct pmk_function *pmk_real_function(const struct pmk_location *location)
{
	return location->frames[location->frame_count - 1].function;
}

static inline void pmk_tally_add(struct pmk_tally *tally, struct pmk_tally more)
{
	tally->samples += more.samples;
	if (__builtin_add_overflow(tally->weight, more.weight, &tally->weight))
		tally->weight = UINT64_MAX;
}

/* For the readers. Each gives the one item with that key, and makes it if it is new. */
const char *pmk_profile_text(struct pmk_profile *profile, const char *text);
struct pmk_profile_event *pmk_profile_event(struct pmk_profile *profile, const char *name);
/* `build_id` may be NULL. */
struct pmk_module *pmk_profile_module(struct pmk_profile *profile, enum pmk_module_kind kind,
				      const char *path, const struct pmk_build_id *build_id);
struct pmk_location *pmk_module_location(struct pmk_module *module, uint64_t offset);

void pmk_profile_add(struct pmk_profile *profile, const struct pmk_stack_draft *draft,
		     struct pmk_tally tally);

/* The same text is kept once. */
void pmk_profile_warn(struct pmk_profile *profile, const char *id, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Makes the status of an event (NULL: of each) at least this bad, and adds to its reasons. */
void pmk_profile_doubt(struct pmk_profile *profile, struct pmk_profile_event *event,
		       enum pmk_status status, const char *reason_id, const char *format, ...)
	__attribute__((format(printf, 5, 6)));

#endif
