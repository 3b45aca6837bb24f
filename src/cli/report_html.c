/* SPDX-License-Identifier: MIT */
/* pmukit report --html: the page of report_page/, with the profile in it as JSON. */
#include "cli/report.h"

#include "base/blob.h"
#include "profile/tree.h"

#include <stdlib.h>

#define EMBED(name, file)                                                                       \
	__asm__(".pushsection .rodata\n" #name ": .incbin \"" file "\"\n.byte 0\n.popsection"); \
	extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(page_markup, "page.html");
EMBED(page_style, "page.css");
EMBED(page_script, "page.js");

enum {
	MOST_NODES = 200000 /* so that a browser opens the page at once */
};

static int compare_weights(const void *a, const void *b)
{
	return pmk_order(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* The least weight of a node that is kept. The others stay in the widths of their parents. */
static uint64_t least_weight(const struct pmk_pool *nodes)
{
	uint64_t *weights, least;

	if (nodes->count <= MOST_NODES)
		return 0;
	weights = pmk_must(calloc(nodes->count, sizeof(*weights)));
	for (size_t i = 0; i < nodes->count; i++)
		weights[i] = ((const struct pmk_node *)nodes->items[i])->inclusive.weight;
	pmk_sort(weights, nodes->count, sizeof(*weights), compare_weights);
	least = weights[MOST_NODES] + 1;
	free(weights);
	return least;
}

struct label {
	size_t number; /* from 1 */
	struct pmk_node_key key;
};

static void write_labels(struct pmk_json *json, const struct pmk_pool *labels)
{
	pmk_json_begin_array(json, "labels");
	for (size_t i = 0; i < labels->count; i++) {
		const struct pmk_node_key *key = &((const struct label *)labels->items[i])->key;
		const struct pmk_function *function = key->function;

		pmk_json_begin_object(json, NULL);
		pmk_json_string(json, "name", function ? function->name : key->thread_name);
		pmk_json_string(json, "library", function ? function->module->name : NULL);
		pmk_json_bool(json, "inlined", function && function->is_inlined);
		pmk_json_end_object(json);
	}
	pmk_json_end_array(json);
}

/* Six numbers for each node: its own, its parent's, its label's, samples, weight, self weight. */
static void write_tree(const struct cli_report *report, struct pmk_json *json,
		       const struct pmk_profile_event *event)
{
	struct pmk_pool nodes = { 0 }, labels = { 0 };
	uint64_t least;

	pmk_tree_grow(&nodes, &report->profile, event);
	least = least_weight(&nodes);
	pmk_json_u64(json, "least_weight", least);
	pmk_json_begin_numbers(json, "nodes");
	for (size_t i = 0; i < nodes.count; i++) {
		const struct pmk_node *node = nodes.items[i];
		struct pmk_node_key key = { NULL, node->key.thread_name, node->key.function };
		struct label *label;

		if (node->inclusive.weight < least)
			continue;
		label = PMK_POOL_GET(&labels, struct label, key, &key, sizeof(key));
		if (!label->number)
			label->number = labels.count;
		pmk_json_u64(json, NULL, node->number);
		pmk_json_u64(json, NULL, node->key.parent ? node->key.parent->number : 0);
		pmk_json_u64(json, NULL, label->number - 1);
		pmk_json_u64(json, NULL, node->inclusive.samples);
		pmk_json_u64(json, NULL, node->inclusive.weight);
		pmk_json_u64(json, NULL, node->self.weight);
	}
	pmk_json_end_array(json);
	write_labels(json, &labels);
	pmk_pool_free(&labels);
	pmk_pool_free(&nodes);
}

static void write_data(const struct cli_report *report, FILE *stream)
{
	struct pmk_json json = { .stream = stream, .one_line = true };

	cli_report_json_head(report, &json);
	pmk_json_begin_array(&json, "events");
	for (size_t i = 0; i < report->event_count; i++) {
		pmk_json_begin_object(&json, NULL);
		cli_report_json_event(report, &json, report->events[i]);
		write_tree(report, &json, report->events[i]);
		pmk_json_end_object(&json);
	}
	pmk_json_end_array(&json);
	pmk_json_end_document(&json);
}

int cli_report_html(const struct cli_report *report)
{
	struct pmk_blob data;

	if (pmk_blob_open(&data))
		pmk_must(NULL);
	write_data(report, data.stream);
	if (pmk_blob_close(&data))
		pmk_must(NULL);
	fprintf(report->stream, "%s<style>\n%s</style>\n", page_markup, page_style);
	fputs("<script id=\"data\" type=\"application/json\">", report->stream);
	/* Without a '<', no name can end the element. JSON has one only within strings. */
	for (size_t i = 0; i < data.size; i++) {
		if (data.bytes[i] == '<')
			fputs("\\u003c", report->stream);
		else
			putc_unlocked(data.bytes[i], report->stream);
	}
	fprintf(report->stream, "</script>\n<script>\n%s</script>\n", page_script);
	free(data.bytes);
	return 0;
}
