/* SPDX-License-Identifier: MIT */
/* Lining up the quantities of several results. */
#include "analysis/comparison.h"

#include "base/error.h"
#include "base/names.h"
#include "result/build.h"
#include "result/metrics.h"

#include <string.h>

/* One quantity in one result. */
struct reading {
	const char *name, *unit;
	struct pmk_verdict verdict;
	double value, scale;
	size_t run_count;
	const uint64_t *counts;
	const double *values;
};

static size_t reading_count(const struct pmk_scope *scope, enum quantity_kind kind)
{
	if (!scope)
		return 0;
	if (kind == QUANTITY_TIME)
		return scope->elapsed_ns != 0;
	return kind == QUANTITY_EVENT ? scope->event_count : scope->metric_count;
}

static struct reading reading_at(const struct pmk_scope *scope, enum quantity_kind kind,
				 size_t index)
{
	const struct pmk_metric *metric;
	const struct pmk_value *event;

	if (kind == QUANTITY_TIME)
		return (struct reading){ "time",
					 "ns",
					 .value = (double)scope->elapsed_ns,
					 .scale = 1,
					 .run_count = scope->run_count,
					 .counts = scope->runs_ns };
	if (kind == QUANTITY_EVENT) {
		event = scope->events[index];
		return (struct reading){ event->name,		event->unit,
					 pmk_verdict_of(event), (double)event->count * event->scale,
					 event->scale,		event->run_count,
					 .counts = event->runs };
	}
	metric = scope->metrics[index];
	return (struct reading){ metric->name,
				 metric->unit,
				 pmk_verdict_of_metric(metric),
				 metric->value,
				 1,
				 metric->run_count,
				 .values = metric->runs };
}

static const struct pmk_scope *scope_of(const struct pmk_result *result, const char *region)
{
	return region ? pmk_result_find_region(result, region) : result->total;
}

static struct reading find_reading(const struct pmk_result *result, const struct quantity *quantity)
{
	const struct pmk_scope *scope = scope_of(result, quantity->region);

	for (size_t i = 0; i < reading_count(scope, quantity->kind); i++) {
		struct reading reading = reading_at(scope, quantity->kind, i);

		if (strcasecmp(reading.name, quantity->name) == 0)
			return reading;
	}
	return (struct reading){ .verdict = {
					 PMK_NOT_COUNTED, "absent",
					 scope ? "it was not counted in every run"
					       : "this part of the program is not in every run" } };
}

static double value_of_run(const struct reading *reading, size_t run)
{
	if (reading->counts)
		return (double)reading->counts[run] * reading->scale;
	return reading->values ? reading->values[run] : reading->value;
}

static void measure(struct pmk_arena *arena, const struct subject *subject,
		    const struct quantity *quantity, struct measurement *measurement)
{
	struct pmk_arena scratch = { 0 };
	double *values = NULL;
	size_t count = 0;

	for (size_t i = 0; i < subject->result_count && !scratch.failed; i++) {
		struct reading reading = find_reading(subject->results[i], quantity);

		pmk_verdict_worsen(&measurement->verdict, reading.verdict);
		for (size_t run = 0; run < (reading.run_count ? reading.run_count : 1); run++) {
			values = pmk_arena_grow(&scratch, values, count, sizeof(*values));
			if (!values)
				break;
			values[count++] = value_of_run(&reading, run);
		}
	}
	if (values && pmk_status_has_value(measurement->verdict.status))
		measurement->summary = summarize(values, count);
	arena->failed |= scratch.failed;
	pmk_arena_free(&scratch);
}

static void add_quantity(struct comparison *comparison, struct quantity quantity)
{
	struct pmk_arena *arena = &comparison->arena;
	struct quantity *grown = pmk_arena_grow(arena, comparison->quantities,
						comparison->quantity_count, sizeof(*grown));
	struct measurement *each = pmk_arena_alloc(arena, comparison->subject_count, sizeof(*each));

	if (!grown || !each)
		return;
	for (size_t i = 0; i < comparison->subject_count; i++) {
		measure(arena, &comparison->subjects[i], &quantity, &each[i]);
		each[i].has_change = i && each[0].summary.runs && each[i].summary.runs;
		if (each[i].has_change)
			each[i].change = estimate_change(&each[0].summary, &each[i].summary,
							 comparison->confidence);
	}
	quantity.measurements = each;
	grown[comparison->quantity_count++] = quantity;
	comparison->quantities = grown;
}

static void add_new_readings(struct comparison *comparison, size_t first, const char *region,
			     const struct pmk_scope *scope, enum quantity_kind kind)
{
	for (size_t i = 0; i < reading_count(scope, kind); i++) {
		struct reading reading = reading_at(scope, kind, i);
		size_t known = first;

		while (known < comparison->quantity_count &&
		       strcasecmp(comparison->quantities[known].name, reading.name) != 0)
			known++;
		if (known == comparison->quantity_count)
			add_quantity(comparison, (struct quantity){ region, kind, reading.name,
								    reading.unit, NULL });
	}
}

static void add_scope(struct comparison *comparison, const char *region)
{
	for (enum quantity_kind kind = QUANTITY_TIME; kind <= QUANTITY_METRIC; kind++) {
		size_t first = comparison->quantity_count;

		for (size_t i = 0; i < comparison->subject_count; i++)
			for (size_t j = 0; j < comparison->subjects[i].result_count; j++)
				add_new_readings(
					comparison, first, region,
					scope_of(comparison->subjects[i].results[j], region), kind);
	}
}

static int add_new_regions(struct comparison *comparison, struct pmk_names *known,
			   const struct pmk_result *result)
{
	int error = 0;

	for (size_t i = 0; i < result->region_count && !error; i++) {
		struct pmk_scope *region = result->regions[i];

		if (pmk_names_find(known, region->name))
			continue;
		error = pmk_names_add(known, region->name, region);
		add_scope(comparison, region->name);
	}
	return error;
}

static const char *first_core_type(const struct subject *subject)
{
	const struct pmk_scope *total = subject->results[0]->total;

	for (size_t i = 0; total && i < total->event_count; i++)
		if (total->events[i]->core_type_count)
			return total->events[i]->core_types[0]->name;
	return NULL;
}

int compare_subjects(struct comparison *comparison)
{
	const char *baseline_core = first_core_type(&comparison->subjects[0]);
	struct pmk_names regions = { 0 };
	int error = 0;

	add_scope(comparison, NULL);
	for (size_t i = 0; i < comparison->subject_count; i++) {
		const struct subject *subject = &comparison->subjects[i];
		const char *core = first_core_type(subject);

		for (size_t j = 0; j < subject->result_count && !error; j++)
			error = add_new_regions(comparison, &regions, subject->results[j]);
		if (core && baseline_core && strcmp(core, baseline_core) != 0)
			comparison->warning =
				pmk_arena_printf(&comparison->arena,
						 "The results are from different cores: %s and %s.",
						 baseline_core, core);
	}
	pmk_names_free(&regions);
	return error ? error : pmk_arena_check(&comparison->arena);
}
