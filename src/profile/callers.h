/* SPDX-License-Identifier: MIT */
/* From a sample to its stack: the kernel's chain of frame pointers, or our own unwinding. */
#ifndef PMUKIT_PROFILE_CALLERS_H
#define PMUKIT_PROFILE_CALLERS_H

#include "profile/perf_sample.h"
#include "profile/tasks.h"

struct pmk_stack_builder {
	struct pmk_profile *profile;
	int machine;	       /* of the recorded kernel: EM_AARCH64, ...; EM_NONE if unknown */
	uint64_t address_mask; /* clears the signature from a return address */
	struct pmk_module *kernel;
	struct pmk_location *unknown;
	struct pmk_location *hypervisor;
	struct pmk_location *guest;
	uint64_t unwound;   /* stacks */
	uint64_t cut_short; /* of those */
	struct pmk_stack_draft draft;
};

/* After the history has been read. */
void pmk_stack_builder_init(struct pmk_stack_builder *builder, const struct pmk_perf_file *file,
			    const struct pmk_tasks *tasks);

/* Fills the draft's locations, with at least one. */
void pmk_build_stack(struct pmk_stack_builder *builder, const struct pmk_view *view,
		     const struct pmk_perf_sample *sample);

/* Warns of stacks that do not reach their thread's start. */
void pmk_stack_builder_finish(const struct pmk_stack_builder *builder);

#endif
