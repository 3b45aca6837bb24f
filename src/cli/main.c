/* SPDX-License-Identifier: MIT */
/* The pmukit command: picks the subcommand. */
#include "base/file.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/cli.h"

#include <pmukit/pmukit.h>

#include <string.h>

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "stat", cli_stat, "count the events of a command, a process or CPUs" },
	{ "record", cli_record, "sample a command, a process or CPUs into a profile" },
	{ "report", cli_report, "show a profile: tables, flame graph, JSON, pprof" },
	{ "compare", cli_compare, "compare commands or saved results, and gate CI on the change" },
	{ "metrics", cli_metrics, "compute metrics from saved counts" },
	{ "list", cli_list, "list the events and metrics of this machine or of any core" },
	{ "info", cli_info, "show a machine's core types and PMUs" },
	{ "doctor", cli_doctor, "say why the counters do not work, and how to fix it" },
};

static void print_usage(FILE *stream)
{
	fputs("Usage: pmukit COMMAND [OPTION]...\n"
	      "The Arm Performance Monitor Unit: a number is right, or it says why it is not.\n\n",
	      stream);
	for (size_t i = 0; i < PMK_ARRAY_SIZE(commands); i++)
		fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
	fputs("\n'pmukit COMMAND --help' gives its options and examples.\n", stream);
}

static int run(int argc, char **argv)
{
	struct pmk_suggestion suggestion = { .typed = argv[0] };

	for (size_t i = 0; i < PMK_ARRAY_SIZE(commands); i++) {
		if (strcmp(argv[0], commands[i].name) == 0)
			return commands[i].run(argc, argv);
		pmk_suggestion_offer(&suggestion, commands[i].name);
	}
	if (strcmp(argv[0], "--version") == 0 || strcmp(argv[0], "version") == 0)
		printf("pmukit %s\n", pmk_version());
	else if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help"))
		print_usage(stdout);
	else
		return cli_finish(pmk_fail_unknown("command", &suggestion));
	return 0;
}

int main(int argc, char **argv)
{
	int status;

	if (argc < 2) {
		print_usage(stderr);
		return CLI_EXIT_TROUBLE;
	}
	if (argc > 2 && strcmp(argv[1], "help") == 0)
		status = run(2, (char *[]){ argv[2], "--help", NULL });
	else
		status = run(argc - 1, argv + 1);
	return status ? status : cli_finish(pmk_flush(stdout, "to standard output"));
}
