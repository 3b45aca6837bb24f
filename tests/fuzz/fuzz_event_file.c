/* SPDX-License-Identifier: MIT */
/* Any bytes as an event file of Arm's or perf's, through to the events that its metrics need. */
#include "fuzz.h"

#include "analysis/event_entry.h"
#include "analysis/text_file.h"
#include "metric/inputs.h"
#include "metric/selection.h"

static void select_metrics(uint32_t midr, const char *request)
{
	struct pmk_metric_core core = {
		.name = "core", .midr = midr, .counters = 6, .has_event = pmk_catalog_has_event
	};
	struct pmk_selection selection;
	const char *events;

	if (fuzz_checked(pmk_selection_open(&selection, request, &core, 1)) == 0)
		fuzz_checked(pmk_selection_events(&selection, PMK_FOR_PERF, &events));
	pmk_selection_close(&selection);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Additions are registered for ever, so every input refills the same one. */
	static struct loading loading;
	json_t *document;
	int error;

	if (!pmk_all_additions())
		pmk_additions_register(&loading.additions);
	loading = (struct loading){ .path = "input" };
	if (fuzz_checked(read_json_file(fuzz_file(data, size), &document)) != 0)
		return 0;
	error = json_is_array(document) ? read_perf_document(&loading, document)
					: read_arm_document(&loading, document);
	json_decref(document);
	if (fuzz_checked(error) == 0) {
		select_metrics(loading.additions.midr, "all");
		select_metrics(loading.additions.midr, "topdown");
	}
	pmk_arena_free(&loading.arena);
	return 0;
}
