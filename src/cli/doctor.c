/* SPDX-License-Identifier: MIT */
/* pmukit doctor: why the counters do not work, and how to fix it. */
#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/cli.h"
#include "cli/doctor_output.h"
#include "doctor/snapshot.h"

#include <string.h>
#include <unistd.h>

enum {
	DTB = 256,
	KCONFIG,
	ROOT,
	SNAPSHOT,
	REQUIRE,
	JSON
};

static const struct option long_options[] = {
	{ "dtb", required_argument, NULL, DTB },
	{ "kconfig", required_argument, NULL, KCONFIG },
	{ "root", required_argument, NULL, ROOT },
	{ "snapshot", required_argument, NULL, SNAPSHOT },
	{ "require", required_argument, NULL, REQUIRE },
	{ "json", no_argument, NULL, JSON },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

static const char help[] =
	"Usage: pmukit doctor [OPTION]...\n"
	"Say whether this machine's counters work, why not, and how to fix it.\n"
	"It changes no setting. As root it can read and test more.\n"
	"\n"
	"      --require LIST   exit with 3 unless each of these is ok: counting,\n"
	"                       long-counting, sampling, user-reads\n"
	"      --json           as JSON\n"
	"      --snapshot DIR   also save the evidence, with no name or serial number\n"
	"      --root DIR       diagnose a snapshot, or a copy of proc/ and sys/\n"
	"      --dtb FILE       check a compiled device tree, before it boots\n"
	"      --kconfig FILE   check a kernel's .config or config.gz, likewise\n"
	"\n"
	"Examples:\n"
	"  sudo pmukit doctor\n"
	"  pmukit doctor --require counting,sampling\n"
	"  pmukit doctor --dtb board.dtb --kconfig .config\n";

struct options {
	const char *paths[SNAPSHOT - DTB + 1]; /* by option */
	bool required[PMK_CAPABILITIES];
	bool as_json;
	bool wants_help;
};

static const char *path_of(const struct options *options, int option)
{
	return options->paths[option - DTB];
}

static int require_one(struct options *options, char *word)
{
	struct pmk_suggestion suggestion = { .typed = word };

	pmk_lower_case(word);
	for (char *gap = word; (gap = strpbrk(gap, "- "));)
		*gap = '_';
	for (int i = 0; i < PMK_CAPABILITIES; i++) {
		if (strcmp(word, pmk_capability_names[i]) == 0) {
			options->required[i] = true;
			return 0;
		}
		pmk_suggestion_offer(&suggestion, pmk_capability_names[i]);
	}
	if (*suggestion.best)
		return pmk_fail_unknown("capability", &suggestion);
	return pmk_fail(EINVAL,
			"--require takes counting, long-counting, sampling or user-reads, not '%s'",
			word);
}

static int take_option(struct options *options, int option)
{
	int error = 0;

	options->as_json |= option == JSON;
	options->wants_help |= option == 'h';
	if (option >= DTB && option <= SNAPSHOT) {
		if (!*optarg || path_of(options, option))
			return pmk_fail(EINVAL, "--%s takes one path",
					long_options[option - DTB].name);
		options->paths[option - DTB] = optarg;
	}
	for (char *list = option == REQUIRE ? optarg : NULL; list && !error;)
		error = require_one(options, pmk_trim(strsep(&list, ",")));
	return error;
}

static int parse_options(int argc, char **argv, struct options *options)
{
	int option, sources;

	while ((option = cli_next_option(argc, argv, "+:h", long_options)) != -1) {
		int error = option < 0 ? option : take_option(options, option);

		if (error)
			return error;
	}
	if (optind < argc)
		return pmk_fail(EINVAL, "doctor takes no '%s'; use --dtb, --kconfig or --root",
				argv[optind]);
	sources = (path_of(options, DTB) || path_of(options, KCONFIG)) + !!path_of(options, ROOT) +
		  !!path_of(options, SNAPSHOT);
	if (sources > 1)
		return pmk_fail(EINVAL, "choose one of this machine (--snapshot), a copy (--root), "
					"or files (--dtb, --kconfig)");
	return 0;
}

/* A terminal sees each CPU on one line that is rewritten; a log gets a line every two seconds. */
static void show_progress(size_t done, size_t total)
{
	static uint64_t due_ns;
	static bool has_open_line;
	bool is_terminal = isatty(STDERR_FILENO);

	if (!done)
		due_ns = pmk_now_ns() + PMK_NS_PER_S / 4;
	if (done == total && has_open_line)
		fputs("\r\033[K", stderr);
	if (done == total || pmk_now_ns() < due_ns)
		return;
	fprintf(stderr, "pmukit: tested %zu of %zu CPUs%c", done, total, is_terminal ? '\r' : '\n');
	has_open_line = is_terminal;
	due_ns = is_terminal ? 0 : pmk_now_ns() + 2 * PMK_NS_PER_S;
}

static int gather(const struct options *options, struct pmk_evidence *evidence)
{
	int error;

	if (path_of(options, DTB) || path_of(options, KCONFIG))
		return pmk_evidence_read_files(evidence, path_of(options, DTB),
					       path_of(options, KCONFIG));
	error = pmk_evidence_read_machine(evidence, path_of(options, ROOT));
	if (error || path_of(options, ROOT))
		return error;
	error = pmk_examine(&evidence->arena, &evidence->machine, &evidence->exam, show_progress);
	if (!error && path_of(options, SNAPSHOT))
		error = pmk_snapshot_write(evidence, path_of(options, SNAPSHOT));
	return error;
}

/* Files alone can show only an obstacle, so before boot it is enough that they show none. */
static int check_requirements(const struct options *options, const struct pmk_diagnosis *diagnosis)
{
	int status = 0;

	fflush(stdout);
	for (int i = 0; i < PMK_CAPABILITIES; i++) {
		enum pmk_health health = diagnosis->verdicts[i].health;

		if (!options->required[i] || health == PMK_HEALTH_OK ||
		    (health == PMK_HEALTH_UNKNOWN && diagnosis->evidence->is_before_boot))
			continue;
		fprintf(stderr, "pmukit: %s is required, but is %s: %s\n", pmk_capability_names[i],
			pmk_health_names[health], diagnosis->verdicts[i].detail);
		status = CLI_EXIT_UNMET;
	}
	return status;
}

int cli_doctor(int argc, char **argv)
{
	struct options options = { 0 };
	struct pmk_evidence evidence = { 0 };
	struct pmk_diagnosis diagnosis = { 0 };
	int error = parse_options(argc, argv, &options), status;

	if (!error && options.wants_help)
		return fputs(help, stdout) < 0;
	if (!error)
		error = gather(&options, &evidence);
	if (!error)
		error = pmk_diagnose(&evidence, &diagnosis);
	if (!error && options.as_json)
		cli_doctor_write_json(&diagnosis);
	else if (!error)
		error = cli_doctor_write_text(&diagnosis);
	if (!error && !options.as_json && path_of(&options, SNAPSHOT))
		printf("\nSaved. To replay: pmukit doctor --root %s\n",
		       path_of(&options, SNAPSHOT));
	status = error ? cli_finish(error) : check_requirements(&options, &diagnosis);
	pmk_arena_free(&diagnosis.arena);
	pmk_evidence_free(&evidence);
	return status;
}
