/* SPDX-License-Identifier: MIT */
/* Gives locations their functions, and functions their names for people. */
#include "profile/source.h"

#include "base/shortage.h"

#include <errno.h>
#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

static struct pmk_function *function_of(struct pmk_module *module, const char *symbol,
					bool is_inlined)
{
	struct pmk_function *function =
		PMK_POOL_GET(is_inlined ? &module->inlined_functions : &module->functions,
			     struct pmk_function, symbol, symbol, strlen(symbol));

	function->module = module;
	function->is_inlined = is_inlined;
	return function;
}

static void name_location(struct pmk_profile *profile, struct pmk_location *location,
			  bool with_lines, bool with_inlined)
{
	const struct pmk_symbol *symbol = pmk_location_symbol(profile, location);
	struct pmk_source_frame found[PMK_MAX_INLINED + 1];
	size_t count = 1;
	uint64_t address;

	found[0] = (struct pmk_source_frame){ 0 };
	if ((with_lines || with_inlined) && pmk_location_address(profile, location, &address))
		count = pmk_source_frames(location->module->binary, address, with_inlined, found);
	found[0].name = symbol ? symbol->name : "";
	location->frames = PMK_NEW(&profile->arena, struct pmk_frame, count);
	location->frame_count = count;
	for (size_t i = 0; i < count; i++)
		location->frames[count - 1 - i] = (struct pmk_frame){
			function_of(location->module, found[i].name, i > 0),
			found[i].file ? pmk_profile_text(profile, found[i].file) : NULL,
			found[i].line,
		};
}

/* C++ and Rust. "@plt" and a symbol's version are no part of the mangled name. */
static const char *readable_name(struct pmk_profile *profile, const struct pmk_function *function,
				 int style)
{
	const char *symbol = function->symbol, *suffix = symbol + strcspn(symbol, "@"), *name;
	char *plain = NULL;

	if (!*symbol)
		symbol = "[unknown]";
	if (*symbol == '_' && !profile->options.no_demangling) {
		char *mangled = pmk_must(strndup(symbol, suffix - symbol));

		plain = cplus_demangle(mangled, DMGL_AUTO | style);
		free(mangled);
	}
	name = pmk_arena_printf(&profile->arena, "%s%s%s", plain ? plain : symbol,
				plain ? suffix : "", function->is_inlined ? PMK_INLINED_MARK : "");
	free(plain);
	return name;
}

static void set_label(struct pmk_profile *profile, struct pmk_function *function)
{
	const char *library = function->module->name;

	if (*function->symbol)
		function->label = function->name;
	else if (*library == '[')
		function->label = library;
	else
		function->label = pmk_arena_printf(&profile->arena, "[%s]", library);
}

/* Parameters make names long, so only overloads and clones get them, to tell them apart. */
static void name_functions(struct pmk_profile *profile, const struct pmk_pool *functions)
{
	struct namesakes {
		struct pmk_function *first;
		char name[];
	};
	struct pmk_pool names = { 0 };

	for (size_t i = 0; i < functions->count; i++) {
		struct pmk_function *function = functions->items[i];
		const char *name = readable_name(profile, function, 0);
		struct namesakes *namesakes =
			PMK_POOL_GET(&names, struct namesakes, name, name, strlen(name));

		if (namesakes->first) {
			namesakes->first->name =
				readable_name(profile, namesakes->first, DMGL_PARAMS);
			name = readable_name(profile, function, DMGL_PARAMS);
		} else {
			namesakes->first = function;
		}
		function->name = name;
	}
	for (size_t i = 0; i < functions->count; i++)
		set_label(profile, functions->items[i]);
	pmk_pool_free(&names);
}

/* Nearly every profile has a few samples in a stripped library, so only many are worth a word. */
static void warn_of_stripped_files(struct pmk_profile *profile)
{
	struct pmk_pool unnamed = { 0 };
	uint64_t total = 0;

	for (size_t i = 0; i < profile->events.count; i++)
		total += ((struct pmk_profile_event *)profile->events.items[i])->total.samples;
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct pmk_stack *stack = profile->stacks.items[i];
		const struct pmk_module *module = stack->locations[0]->module;
		uint64_t *samples;

		if (*pmk_real_function(stack->locations[0])->symbol ||
		    module->kind != PMK_MODULE_FILE || !module->binary->elf)
			continue;
		samples = pmk_pool_get(&unnamed, sizeof(*samples), &module, sizeof(void *));
		*samples += stack->tally.samples;
		if (*samples > total / 10)
			pmk_profile_warn(
				profile, "symbols-missing",
				"%s has no symbols for much of its work: install its debug "
				"file, or do not strip it",
				module->path);
	}
	pmk_pool_free(&unnamed);
}

void pmk_profile_name_frames(struct pmk_profile *profile, bool with_lines, bool with_inlined)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct pmk_stack *stack = profile->stacks.items[i];

		for (size_t j = 0; j < stack->depth; j++)
			if (!stack->locations[j]->frames)
				name_location(profile, stack->locations[j], with_lines,
					      with_inlined);
	}
	for (size_t i = 0; i < profile->modules.count; i++) {
		const struct pmk_module *module = profile->modules.items[i];

		name_functions(profile, &module->functions);
		name_functions(profile, &module->inlined_functions);
	}
	/* libelf, libdw and the demangler just find nothing when memory runs out. */
	pmk_note_shortage(errno);
	warn_of_stripped_files(profile);
}
