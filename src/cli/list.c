/* SPDX-License-Identifier: MIT */
/* pmukit list: what can be counted, on this machine or on any core. */
#include "cli/list.h"

#include "analysis/core_name.h"
#include "analysis/event_file.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/metric_options.h"
#include "metric/inputs.h"

#include <fnmatch.h>
#include <string.h>

enum {
	CORE = 256,
	ROOT,
	EVENTS,
	METRICS,
	CORES,
	EVENT_FILE,
	JSON
};

enum {
	SHORT_DESCRIPTION = 80
};

static const struct option long_options[] = {
	{ "core", required_argument, NULL, CORE },
	{ "root", required_argument, NULL, ROOT },
	{ "events", no_argument, NULL, EVENTS },
	{ "metrics", no_argument, NULL, METRICS },
	{ "cores", no_argument, NULL, CORES },
	{ "all", no_argument, NULL, 'a' },
	{ "long", no_argument, NULL, 'l' },
	{ "event-file", required_argument, NULL, EVENT_FILE },
	{ "json", no_argument, NULL, JSON },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

static const char help[] =
	"Usage: pmukit list [OPTION]... [WORD]...\n"
	"List the events and metrics of this machine; with WORDs, those that mention each.\n"
	"\n"
	"      --core NAME[:rXpY]    those of any core, such as cortex-a72\n"
	"      --root DIR            those of another machine, from a copy of its /sys and /proc\n"
	"      --events, --metrics   only these\n"
	"      --cores               the cores that pmukit knows\n"
	"  -a, --all                 also what the core has, but cannot count here\n"
	"  -l, --long                whole descriptions, and formulas\n" CLI_EVENT_FILE_HELP
	"      --json                as JSON\n"
	"\n"
	"Examples:\n"
	"  pmukit list tlb refill\n"
	"  pmukit list --core neoverse-v2 --metrics --long topdown\n";

struct list_options {
	const char *core, *root;
	bool events, metrics, cores, as_json, wants_help;
};

bool listing_matches(const struct listing *listing, const char *name, const char *text)
{
	for (char *const *word = listing->words; *word; word++)
		if (!strcasestr(name, *word) && !(text && strcasestr(text, *word)) &&
		    fnmatch(*word, name, FNM_CASEFOLD) != 0)
			return false;
	return true;
}

void listing_describe(const struct listing *listing, struct pmk_table *table, const char *text)
{
	size_t length = text ? strlen(text) : 0;

	if (listing->is_long || length <= SHORT_DESCRIPTION + 10) {
		pmk_table_text(table, PMK_DIM, text);
		return;
	}
	for (length = SHORT_DESCRIPTION; length && text[length] != ' ';)
		length--;
	pmk_table_cell(table, PMK_DIM, "%.*s ...", (int)length, text);
}

int listing_print(struct listing *listing, const char *title, struct pmk_table *table)
{
	if (table->cell_count <= strlen(table->alignment)) {
		pmk_arena_free(&table->arena);
		return 0;
	}
	fputs(listing->shown++ ? "\n" : "", stdout);
	pmk_print_styled(stdout, PMK_BOLD, table->colour, title);
	putchar('\n');
	return pmk_table_print(table, stdout);
}

static void write_core(struct pmk_json *json, const struct pmk_core *core, unsigned int events,
		       bool has_formulas)
{
	pmk_json_begin_object(json, NULL);
	pmk_json_string(json, "name", pmk_core_name(core));
	pmk_json_string(json, "implementer", pmk_implementer_name(pmk_core_midr(core)));
	pmk_json_u64(json, "midr", pmk_core_midr(core));
	pmk_json_u64(json, "event_count", events);
	pmk_json_bool(json, "has_own_metrics", has_formulas);
	pmk_json_end_object(json);
}

static int list_cores(struct listing *listing)
{
	static const char *const headings[] = { "name", "maker", "MIDR", "events", "metrics" };
	struct pmk_table table = { .alignment = "lllrl", .colour = pmk_wants_colour(stdout) };
	const struct pmk_core *core;

	if (listing->json)
		pmk_json_begin_array(listing->json, "cores");
	for (size_t i = 0; i < sizeof(headings) / sizeof(*headings); i++)
		pmk_table_text(&table, PMK_DIM, headings[i]);
	for (unsigned int i = 0; (core = pmk_core_at(i)); i++) {
		const char *maker = pmk_implementer_name(pmk_core_midr(core));
		bool has_formulas = !pmk_metric_set_is_portable(pmk_metric_set_of(core, 0));
		struct pmk_catalog_event event;
		unsigned int count = 0;

		while (pmk_core_has_event_list(core) && pmk_event_at(core, count, &event))
			count++;
		if (!listing_matches(listing, pmk_core_name(core), maker))
			continue;
		if (listing->json) {
			write_core(listing->json, core, count, has_formulas);
			continue;
		}
		pmk_table_text(&table, PMK_PLAIN, pmk_core_name(core));
		pmk_table_text(&table, PMK_PLAIN, maker);
		pmk_table_cell(&table, PMK_PLAIN, "0x%08x", pmk_core_midr(core));
		pmk_table_text(&table, PMK_PLAIN, count ? pmk_grouped(count).text : "-");
		pmk_table_text(&table, PMK_PLAIN, has_formulas ? "Arm's" : "portable");
	}
	if (listing->json)
		pmk_json_end_array(listing->json);
	return listing_print(listing, "Cores", &table);
}

static void write_core_types(const struct listing *listing)
{
	pmk_json_begin_array(listing->json, "core_types");
	for (size_t i = 0; i < listing->machine->cluster_count; i++)
		pmk_json_string(listing->json, NULL, listing->machine->clusters[i].name);
	pmk_json_end_array(listing->json);
}

static void print_remarks(struct listing *listing)
{
	const struct pmk_machine *machine = listing->machine;
	const char *remark = NULL;

	if (!listing->shown)
		puts(listing->is_real && !listing->shows_absent
			     ? "Nothing matches that can be counted here; --all shows the rest."
			     : "Nothing matches.");
	if (machine && listing->is_real && !machine->core_pmu_count)
		remark =
			"This machine has no PMU: `pmukit info` says why, and --core NAME lists the "
			"events of any core.";
	else if (machine && !listing->is_real &&
		 !pmk_core_has_event_list(pmk_core_by_midr(machine->clusters[0].midr)))
		remark =
			"The catalog has no list for this core, which need not have every event that "
			"the architecture defines.";
	if (remark) {
		putchar('\n');
		pmk_print_wrapped(stdout, 0, remark);
	}
}

static int show(struct listing *listing, const struct list_options *options)
{
	struct pmk_json json = { .stream = stdout };
	int error = 0;

	listing->json = options->as_json ? &json : NULL;
	if (options->as_json)
		pmk_json_begin_document(&json, "list");
	if (options->cores)
		error = list_cores(listing);
	else if (options->as_json)
		write_core_types(listing);
	if (!error && !options->cores && (options->events || !options->metrics))
		error = list_events(listing);
	if (!error && !options->cores && (options->metrics || !options->events))
		error = list_metrics(listing);
	if (options->as_json)
		pmk_json_end_document(&json);
	else if (!error)
		print_remarks(listing);
	listing->json = NULL;
	return error ? error : pmk_arena_check(&listing->arena);
}

static int show_core(struct listing *listing, const struct list_options *options)
{
	struct pmk_machine *machine = pmk_arena_alloc(&listing->arena, 1, sizeof(*machine));
	struct pmk_cluster *cluster = pmk_arena_alloc(&listing->arena, 1, sizeof(*cluster));
	struct pmk_metric_core *core = pmk_arena_alloc(&listing->arena, 1, sizeof(*core));
	int error = machine && cluster && core
			    ? parse_core_name(options->core, &listing->arena, core)
			    : pmk_out_of_memory();

	if (error)
		return error;
	core->has_event = pmk_catalog_has_event;
	*cluster = (struct pmk_cluster){ .name = core->name,
					 .core_name = core->name,
					 .midr = core->midr };
	*machine = (struct pmk_machine){ .cluster_count = 1, .clusters = cluster };
	listing->machine = machine;
	listing->cores = core;
	listing->core_count = 1;
	return show(listing, options);
}

static int show_machine(struct listing *listing, const struct list_options *options)
{
	struct pmk_machine machine;
	int error = pmk_machine_read(&machine, options->root);

	listing->machine = &machine;
	listing->is_real = true;
	if (!error)
		error = cli_check_event_files(&machine);
	if (!error)
		listing->core_count =
			pmk_metric_cores_of(&listing->arena, &machine, NULL, &listing->cores);
	if (!error)
		error = listing->core_count ? show(listing, options) : pmk_out_of_memory();
	listing->machine = NULL;
	pmk_machine_free(&machine);
	return error;
}

static int run(struct listing *listing, int argc, char **argv)
{
	struct list_options options = { 0 };
	char **words = pmk_arena_alloc(&listing->arena, argc, sizeof(*words));
	int error = 0;

	listing->words = words;
	while (words && !error && optind < argc) {
		int option = cli_next_option(argc, argv, "+:alh", long_options);

		if (option == -1 && optind < argc)
			*words++ = argv[optind++];
		options.core = option == CORE ? optarg : options.core;
		options.root = option == ROOT ? optarg : options.root;
		options.events |= option == EVENTS;
		options.metrics |= option == METRICS;
		options.cores |= option == CORES;
		options.as_json |= option == JSON;
		options.wants_help |= option == 'h';
		listing->shows_absent |= option == 'a';
		listing->is_long |= option == 'l';
		error = option == EVENT_FILE ? load_event_file(optarg) : option < -1 ? option : 0;
	}
	if (!words || error)
		return words ? error : pmk_out_of_memory();
	if (options.wants_help)
		return fputs(help, stdout);
	if (options.core && options.root)
		return pmk_fail(EINVAL, "--core and --root cannot go together");
	if (options.cores)
		return show(listing, &options);
	return options.core ? show_core(listing, &options) : show_machine(listing, &options);
}

int cli_list(int argc, char **argv)
{
	struct listing listing = { 0 };
	int error = run(&listing, argc, argv);

	pmk_arena_free(&listing.arena);
	return cli_finish(error);
}
