/* SPDX-License-Identifier: MIT */
/* Metrics and top-down trees as JSON. */
#include "result/metrics.h"

#include "result/json.h"

#include <string.h>

static void write_value(struct pmk_json *json, const char *name, const struct pmk_metric *metric)
{
	pmk_json_string(json, "name", name);
	if (pmk_status_has_value(metric->status))
		pmk_json_double(json, "value", metric->value);
	else
		pmk_json_null(json, "value");
	pmk_json_string(json, "unit", metric->unit);
	pmk_json_verdict(json, pmk_verdict_of_metric(metric));
	pmk_json_string(json, "formula", metric->formula);
}

static void write_metric(struct pmk_json *json, const struct pmk_metric *metric)
{
	pmk_json_begin_object(json, NULL);
	write_value(json, metric->name, metric);
	if (metric->run_count) {
		pmk_json_begin_numbers(json, "runs");
		for (size_t i = 0; i < metric->run_count; i++)
			pmk_json_double(json, NULL, metric->runs[i]);
		pmk_json_end_array(json);
	}
	pmk_json_begin_array(json, "per_core_type");
	for (size_t i = 0; i < metric->core_type_count; i++) {
		pmk_json_begin_object(json, NULL);
		write_value(json, metric->core_types[i]->core_type, metric->core_types[i]);
		pmk_json_end_object(json);
	}
	pmk_json_end_array(json);
	pmk_json_end_object(json);
}

static void write_list(struct pmk_json *json, const char *key, const char *list)
{
	char word[128];

	pmk_json_begin_array(json, key);
	for (size_t length; (length = strcspn(list, ",")); list += length + (list[length] == ',')) {
		snprintf(word, sizeof(word), "%.*s", (int)length, list);
		pmk_json_string(json, NULL, word);
	}
	pmk_json_end_array(json);
}

static void write_topdown(struct pmk_json *json, const struct pmk_topdown *topdown)
{
	pmk_json_begin_object(json, NULL);
	pmk_json_string(json, "core_type", topdown->core_type);
	pmk_json_string(json, "method", topdown->is_stall_breakdown ? "stall-breakdown" : "slots");
	pmk_json_string(json, "bottleneck", topdown->bottleneck ? topdown->bottleneck->name : NULL);
	write_list(json, "sample", topdown->sample);
	write_list(json, "see_also", topdown->see_also);
	pmk_json_begin_array(json, "nodes");
	for (size_t i = 0; i < topdown->node_count; i++) {
		pmk_json_begin_object(json, NULL);
		pmk_json_string(json, "name", topdown->nodes[i]->metric->name);
		pmk_json_i64(json, "depth", topdown->nodes[i]->depth);
		pmk_json_end_object(json);
	}
	pmk_json_end_array(json);
	pmk_json_end_object(json);
}

void pmk_json_metrics(struct pmk_json *json, const struct pmk_scope *scope)
{
	pmk_json_begin_array(json, "metrics");
	for (size_t i = 0; i < scope->metric_count; i++)
		write_metric(json, scope->metrics[i]);
	pmk_json_end_array(json);
	if (!scope->topdown_count)
		return;
	pmk_json_begin_array(json, "topdown");
	for (size_t i = 0; i < scope->topdown_count; i++)
		write_topdown(json, scope->topdowns[i]);
	pmk_json_end_array(json);
}
