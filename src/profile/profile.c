/* SPDX-License-Identifier: MIT */
/* A profile in memory. */
#include "profile/profile.h"

#include "profile/binary.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *pmk_profile_text(struct pmk_profile *profile, const char *text)
{
	return pmk_pool_get(&profile->texts, 0, text, strlen(text));
}

struct pmk_profile_event *pmk_profile_event(struct pmk_profile *profile, const char *name)
{
	return PMK_POOL_GET(&profile->events, struct pmk_profile_event, name, name, strlen(name));
}

struct pmk_module *pmk_profile_module(struct pmk_profile *profile, enum pmk_module_kind kind,
				      const char *path, const struct pmk_build_id *build_id)
{
	struct {
		struct pmk_build_id build_id;
		char path[PATH_MAX];
	} key;
	size_t length = strnlen(path, sizeof(key.path));
	struct pmk_module *module;

	key.build_id = build_id ? *build_id : (struct pmk_build_id){ 0 };
	memcpy(key.path, path, length);
	module = PMK_POOL_GET(&profile->modules, struct pmk_module, build_id, &key,
			      sizeof(key.build_id) + length);
	if (!module->name) {
		const char *slash = strrchr(module->path, '/');

		module->kind = kind;
		module->name = slash ? slash + 1 : module->path;
	}
	return module;
}

struct pmk_location *pmk_module_location(struct pmk_module *module, uint64_t offset)
{
	struct pmk_location *location = PMK_POOL_GET(&module->locations, struct pmk_location,
						     offset, &offset, sizeof(offset));

	location->module = module;
	return location;
}

void pmk_profile_add(struct pmk_profile *profile, const struct pmk_stack_draft *draft,
		     struct pmk_tally tally)
{
	size_t size = sizeof(draft->key) + draft->depth * sizeof(void *);
	const char *key = (const char *)draft + offsetof(struct pmk_stack_draft, key);
	struct pmk_stack *stack = PMK_POOL_GET(&profile->stacks, struct pmk_stack, key, key, size);

	stack->depth = draft->depth;
	pmk_tally_add(&stack->tally, tally);
	pmk_tally_add(&draft->key.event->total, tally);
}

void pmk_profile_warn(struct pmk_profile *profile, const char *id, const char *format, ...)
{
	va_list arguments;
	char text[2 * PATH_MAX];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	PMK_POOL_GET(&profile->warnings, struct pmk_warning, text, text, strlen(text))->id = id;
}

static void add_verdict(struct pmk_profile *profile, struct pmk_profile_event *event,
			struct pmk_verdict verdict)
{
	struct pmk_verdict lesser = event->verdict;

	if (verdict.status > lesser.status)
		event->verdict = verdict;
	else
		lesser = verdict;
	if (lesser.status != PMK_EXACT && !strstr(event->verdict.reason, lesser.reason))
		event->verdict.reason = pmk_arena_printf(&profile->arena, "%.2000s; %s",
							 event->verdict.reason, lesser.reason);
}

void pmk_profile_doubt(struct pmk_profile *profile, struct pmk_profile_event *event,
		       enum pmk_status status, const char *reason_id, const char *format, ...)
{
	struct pmk_verdict verdict = { status, reason_id, NULL };
	va_list arguments;
	char reason[1024];

	va_start(arguments, format);
	vsnprintf(reason, sizeof(reason), format, arguments);
	va_end(arguments);
	verdict.reason = pmk_profile_text(profile, reason);
	if (event)
		add_verdict(profile, event, verdict);
	for (size_t i = 0; !event && i < profile->events.count; i++)
		add_verdict(profile, profile->events.items[i], verdict);
}

void pmk_profile_free(struct pmk_profile *profile)
{
	for (size_t i = 0; i < profile->modules.count; i++) {
		struct pmk_module *module = profile->modules.items[i];

		pmk_binary_free(module->binary);
		pmk_pool_free(&module->locations);
		pmk_pool_free(&module->functions);
		pmk_pool_free(&module->inlined_functions);
	}
	pmk_pool_free(&profile->events);
	pmk_pool_free(&profile->stacks);
	pmk_pool_free(&profile->modules);
	pmk_pool_free(&profile->warnings);
	pmk_pool_free(&profile->texts);
	pmk_arena_free(&profile->arena);
}
