/* SPDX-License-Identifier: MIT */
/* From a PMU node's interrupts to the CPUs that Linux will count on. */
#include "doctor/wiring.h"

#include "base/util.h"

enum {
	MOST_HOPS = 2 * PMK_MAX_TREE_DEPTH, /* `interrupt-parent` can go round in circles */
	MOST_CELLS = 16,
	MOST_LINES_NAMED = 8,
};

/* By the first cell of a GIC's interrupt. */
static const struct gic_type {
	const char *name;
	bool is_private;
	uint32_t last;
} gic_types[] = {
	{ "SPI", false, 987 },
	{ "PPI", true, 15 },
	{ "extended SPI", false, 1023 },
	{ "extended PPI", true, 127 },
};

struct line {
	const struct gic_type *type; /* NULL on another kind of controller */
	uint32_t number;
	uint32_t partition;
};

struct tracer {
	struct pmk_arena *arena;
	const struct pmk_board *board;
	struct pmk_board_pmu *pmu;
	enum pmk_dt_key key; /* the property that lists the interrupts */
	size_t next_cell;
};

static const struct pmk_dt_node *interrupt_parent(const struct pmk_dt *tree,
						  const struct pmk_dt_node *node)
{
	for (int hop = 0; node && hop < MOST_HOPS; hop++) {
		node = node->values[PMK_DT_INTERRUPT_PARENT].bytes
			       ? pmk_dt_find(tree, pmk_dt_cell(node, PMK_DT_INTERRUPT_PARENT, 0))
			       : node->parent;
		if (node && node->values[PMK_DT_INTERRUPT_CELLS].bytes)
			return node;
	}
	return NULL;
}

static bool is_gic(const struct pmk_dt_node *node)
{
	return node && (pmk_dt_compatible_has(node, "gic") || pmk_dt_compatible_has(node, "GIC"));
}

/* Wake-up controllers that stand in front of a GIC take its cells, and pass them on. */
static bool takes_gic_cells(const struct pmk_dt *tree, const struct pmk_dt_node *controller)
{
	return pmk_dt_cell(controller, PMK_DT_INTERRUPT_CELLS, 0) >= 3 &&
	       (is_gic(controller) || is_gic(interrupt_parent(tree, controller)));
}

/* Returns the flaw, if there is one. */
static const char *read_line(struct tracer *tracer, struct line *line)
{
	const struct pmk_dt *tree = &tracer->board->tree;
	const struct pmk_dt_node *node = tracer->pmu->node, *controller;
	size_t first, cells;
	uint32_t type;

	controller =
		tracer->key == PMK_DT_INTERRUPTS
			? interrupt_parent(tree, node)
			: pmk_dt_find(tree, pmk_dt_cell(node, tracer->key, tracer->next_cell++));
	cells = controller ? pmk_dt_cell(controller, PMK_DT_INTERRUPT_CELLS, 0) : 0;
	if (!cells || cells > MOST_CELLS)
		return "its interrupts lead to no interrupt controller";
	first = tracer->next_cell;
	tracer->next_cell += cells;
	if (tracer->next_cell > pmk_dt_cell_count(node, tracer->key))
		return pmk_arena_printf(tracer->arena,
					"%s takes %zu cells an interrupt, but the node's %zu cells "
					"do not divide so",
					controller->name, cells,
					pmk_dt_cell_count(node, tracer->key));
	type = pmk_dt_cell(node, tracer->key, first);
	*line = (struct line){ .number = type };
	if (!takes_gic_cells(tree, controller))
		return NULL;
	line->number = pmk_dt_cell(node, tracer->key, first + 1);
	line->partition = cells > 3 ? pmk_dt_cell(node, tracer->key, first + 3) : 0;
	if (type >= PMK_ARRAY_SIZE(gic_types) || line->number > gic_types[type].last)
		return pmk_arena_printf(tracer->arena, "a GIC has no interrupt <%u %u>", type,
					line->number);
	line->type = &gic_types[type];
	return NULL;
}

/* -1 if the phandle is no CPU's. */
static int cpu_of(const struct pmk_board *board, uint32_t phandle)
{
	const struct pmk_dt_node *node = pmk_dt_find(&board->tree, phandle);

	for (size_t cpu = 0; node && cpu < board->cpu_count; cpu++)
		if (board->cpus[cpu] == node)
			return cpu;
	return -1;
}

/* The driver ignores `interrupt-affinity` beside a PPI. */
static const char *serve_by_ppi(const struct tracer *tracer, const struct line *line)
{
	const struct pmk_dt_node *partition = pmk_dt_find(&tracer->board->tree, line->partition);
	struct pmk_board_pmu *pmu = tracer->pmu;

	pmu->wiring = line->partition ? PMK_WIRING_PARTITIONED_PPI : PMK_WIRING_PPI;
	if (!line->partition)
		return NULL;
	if (!partition || !partition->values[PMK_DT_AFFINITY].bytes)
		return "the fourth cell of its PPI names no partition";
	pmu->cpus = (struct pmk_cpuset){ 0 };
	for (size_t i = 0; i < PMK_MIN(pmk_dt_cell_count(partition, PMK_DT_AFFINITY), PMK_MAX_CPUS);
	     i++)
		pmk_cpuset_add(&pmu->cpus,
			       cpu_of(tracer->board, pmk_dt_cell(partition, PMK_DT_AFFINITY, i)));
	return NULL;
}

static const char *serve_by_spis(const struct tracer *tracer, size_t count)
{
	struct pmk_board_pmu *pmu = tracer->pmu;
	size_t listed = pmk_dt_cell_count(pmu->node, PMK_DT_INTERRUPT_AFFINITY);
	struct pmk_cpuset cpus = { 0 };

	pmu->wiring = listed ? PMK_WIRING_SPIS : PMK_WIRING_GUESSED_SPIS;
	if (listed && listed < count)
		return pmk_arena_printf(tracer->arena,
					"it has %zu interrupts, but interrupt-affinity lists %zu",
					count, listed);
	for (size_t i = 0; i < count; i++) {
		int cpu = i < tracer->board->cpu_count ? (int)i : -1;

		if (listed)
			cpu = cpu_of(tracer->board,
				     pmk_dt_cell(pmu->node, PMK_DT_INTERRUPT_AFFINITY, i));
		if (cpu < 0)
			continue;
		if (pmk_cpuset_has(&cpus, cpu))
			return pmk_arena_printf(tracer->arena, "interrupt-affinity lists %s twice",
						tracer->board->cpus[cpu]->name);
		pmk_cpuset_add(&cpus, cpu);
	}
	pmu->cpus = cpus;
	return NULL;
}

static void describe(const struct tracer *tracer, const struct line *line, size_t index)
{
	const char **text = &tracer->pmu->interrupts;

	if (index < MOST_LINES_NAMED)
		*text = pmk_arena_printf(tracer->arena, "%s%s%s %u", index ? *text : "",
					 index ? ", " : "", line->type ? line->type->name : "line",
					 line->number);
	else if (index == MOST_LINES_NAMED)
		*text = pmk_arena_printf(tracer->arena, "%s and more", *text);
}

static const char *trace(struct tracer *tracer)
{
	const struct pmk_dt_node *node = tracer->pmu->node;
	struct line line = { 0 };
	size_t count = 0, private = 0;

	for (; tracer->next_cell < pmk_dt_cell_count(node, tracer->key); count++) {
		const char *flaw = count < PMK_MAX_CPUS
					   ? read_line(tracer, &line)
					   : "it has more interrupts than Linux has CPUs";

		if (flaw)
			return flaw;
		describe(tracer, &line, count);
		private += line.type && line.type->is_private;
	}
	if (private && count > 1)
		return pmk_arena_printf(tracer->arena, "it has %s, but a PPI must stand alone",
					tracer->pmu->interrupts);
	if (private)
		return serve_by_ppi(tracer, &line);
	if (count == 1 && !line.type && !node->values[PMK_DT_INTERRUPT_AFFINITY].bytes) {
		tracer->pmu->wiring = PMK_WIRING_FOREIGN;
		return NULL;
	}
	return count ? serve_by_spis(tracer, count) : NULL;
}

void pmk_trace_wiring(struct pmk_arena *arena, const struct pmk_board *board,
		      struct pmk_board_pmu *pmu)
{
	struct tracer tracer = { arena, board, pmu, PMK_DT_INTERRUPTS, 0 };

	if (pmu->node->values[PMK_DT_INTERRUPTS_EXTENDED].bytes)
		tracer.key = PMK_DT_INTERRUPTS_EXTENDED;
	pmu->interrupts = "no interrupt";
	pmu->cpus = pmk_board_all_cpus(board);
	pmu->flaw = trace(&tracer);
}
