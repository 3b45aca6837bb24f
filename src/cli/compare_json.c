/* SPDX-License-Identifier: MIT */
/* A comparison as JSON (docs/formats.md). */
#include "cli/compare_report.h"

#include "result/json.h"

#include <math.h>

static void write_change(struct pmk_json *json, const struct measurement *measurement)
{
	static const char *const verdicts[] = {
		[VERDICT_SAME] = "no-significant-difference",
		[VERDICT_MORE] = "higher",
		[VERDICT_LESS] = "lower",
		[VERDICT_UNTESTED] = "not-tested",
	};
	const struct change *change = &measurement->change;

	if (!measurement->has_change) {
		pmk_json_null(json, "change");
		return;
	}
	pmk_json_begin_object(json, "change");
	pmk_json_double(json, "percent", change->percent);
	pmk_json_double(json, "low", change->has_interval ? change->low : NAN);
	pmk_json_double(json, "high", change->has_interval ? change->high : NAN);
	pmk_json_string(json, "verdict", verdicts[change->verdict]);
	pmk_json_end_object(json);
}

static void write_measurement(struct pmk_json *json, const struct measurement *measurement)
{
	const struct summary *summary = &measurement->summary;

	pmk_json_begin_object(json, NULL);
	pmk_json_verdict(json, measurement->verdict);
	pmk_json_u64(json, "run_count", summary->runs);
	pmk_json_double(json, "mean", summary->runs ? summary->mean : NAN);
	pmk_json_double(json, "deviation", summary->runs > 1 ? summary->deviation : NAN);
	pmk_json_double(json, "median", summary->runs ? summary->median : NAN);
	pmk_json_double(json, "min", summary->runs ? summary->min : NAN);
	pmk_json_double(json, "max", summary->runs ? summary->max : NAN);
	pmk_json_u64(json, "outliers", summary->outliers);
	write_change(json, measurement);
	pmk_json_end_object(json);
}

static void write_quantity(struct pmk_json *json, const struct quantity *quantity, size_t subjects)
{
	static const char *const kinds[] = { "time", "event", "metric" };

	pmk_json_begin_object(json, NULL);
	pmk_json_string(json, "name", quantity->name);
	pmk_json_string(json, "region", quantity->region);
	pmk_json_string(json, "category", kinds[quantity->kind]);
	pmk_json_string(json, "unit", quantity->unit);
	pmk_json_begin_array(json, "per_subject");
	for (size_t i = 0; i < subjects; i++)
		write_measurement(json, &quantity->measurements[i]);
	pmk_json_end_array(json);
	pmk_json_end_object(json);
}

static void write_gate(struct pmk_json *json, const struct gate *gate)
{
	static const char *const outcomes[] = { "passed", "inconclusive", "exceeded",
						"unmeasured" };

	pmk_json_begin_object(json, NULL);
	pmk_json_string(json, "condition", gate->text);
	pmk_json_bool(json, "failed", gate_failed(gate));
	pmk_json_string(json, "outcome", outcomes[gate->outcome]);
	pmk_json_string(json, "reason", gate->explanation);
	pmk_json_end_object(json);
}

int print_comparison_json(struct compare_report *report, FILE *stream)
{
	const struct comparison *comparison = &report->comparison;
	struct pmk_json json = { .stream = stream };

	pmk_json_begin_document(&json, "compare");
	pmk_json_double(&json, "confidence", comparison->confidence);
	pmk_json_begin_array(&json, "subjects");
	for (size_t i = 0; i < comparison->subject_count; i++)
		pmk_json_string(&json, NULL, comparison->subjects[i].label);
	pmk_json_end_array(&json);
	pmk_json_begin_array(&json, "quantities");
	for (size_t i = 0; i < comparison->quantity_count; i++)
		write_quantity(&json, &comparison->quantities[i], comparison->subject_count);
	pmk_json_end_array(&json);
	pmk_json_begin_array(&json, "gates");
	for (size_t i = 0; i < report->gate_count; i++)
		write_gate(&json, &report->gates[i]);
	pmk_json_end_array(&json);
	pmk_json_begin_array(&json, "warnings");
	if (comparison->warning)
		pmk_json_string(&json, NULL, comparison->warning);
	pmk_json_end_array(&json);
	pmk_json_end_document(&json);
	return 0;
}
