/* SPDX-License-Identifier: MIT */
/* pmukit report --folded: "thread;outermost;...;innermost weight", one line for each stack. */
#include "cli/report.h"

#include "profile/tree.h"

#include <inttypes.h>
#include <stdlib.h>

/* The format has no quoting, so a name must not hold what separates frames or lines. */
static void put_name(FILE *stream, const char *name)
{
	for (const unsigned char *c = (const unsigned char *)name; *c; c++)
		putc_unlocked(*c == ';' ? ':' : *c < ' ' || *c == 0x7f ? '?' : *c, stream);
}

static void put_frame(FILE *stream, const struct pmk_node *node)
{
	if (node->key.parent)
		putc_unlocked(';', stream);
	put_name(stream, node->key.parent ? node->key.function->label : node->key.thread_name);
}

int cli_report_folded(const struct cli_report *report)
{
	const struct pmk_node **path;
	struct pmk_pool nodes = { 0 };

	if (report->event_count > 1)
		fputs("pmukit: folded stacks hold one event: this is the first, and -e picks another\n",
		      stderr);
	pmk_tree_grow(&nodes, &report->profile, report->events[0]);
	path = pmk_must(calloc(nodes.count + 1, sizeof(void *)));
	for (size_t i = 0; i < nodes.count; i++) {
		const struct pmk_node *leaf = nodes.items[i];
		size_t depth = 0;

		if (!leaf->self.samples)
			continue;
		for (const struct pmk_node *node = leaf; node; node = node->key.parent)
			path[depth++] = node;
		while (depth)
			put_frame(report->stream, path[--depth]);
		fprintf(report->stream, " %" PRIu64 "\n", leaf->self.weight);
	}
	free(path);
	pmk_pool_free(&nodes);
	return 0;
}
