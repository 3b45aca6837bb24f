/* SPDX-License-Identifier: MIT */
/* What all commands share. */
#include "cli/cli.h"

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"

#include <pmukit/pmukit.h>

#include <string.h>

int cli_finish(int error)
{
	if (error >= 0)
		return 0;
	fputs("pmukit: ", stderr);
	pmk_print_styled(stderr, PMK_PLAIN, false, pmk_error());
	fputc('\n', stderr);
	fflush(stderr);
	return CLI_EXIT_TROUBLE;
}

static int fail_unknown_option(const char *word, const struct option *options)
{
	char typed[64], known[64];
	struct pmk_suggestion suggestion = { .typed = typed };

	if (pmk_starts_with(word, "--"))
		snprintf(typed, sizeof(typed), "%.*s", (int)strcspn(word, "="), word);
	else
		snprintf(typed, sizeof(typed), "-%c", optopt);
	for (; options->name; options++) {
		snprintf(known, sizeof(known), "--%s", options->name);
		if (strcmp(known, typed) == 0)
			return pmk_fail(EINVAL, "%s takes no value", typed);
		pmk_suggestion_offer(&suggestion, known);
	}
	return pmk_fail_unknown("option", &suggestion);
}

int cli_next_option(int argc, char **argv, const char *letters, const struct option *options)
{
	const char *word = optind < argc ? argv[optind] : "";
	int option = getopt_long(argc, argv, letters, options, NULL);

	if (option == ':')
		return pmk_fail(EINVAL, "%s needs a value", word);
	return option == '?' ? fail_unknown_option(word, options) : option;
}

int cli_parse_number(const char *option, const char *text, uint64_t least, uint64_t most,
		     uint64_t *number)
{
	if (pmk_parse_u64(text, 0, number) && *number >= least && *number <= most)
		return 0;
	return pmk_fail(EINVAL, "%s takes a whole number from %s to %s, not '%s'", option,
			pmk_grouped(least).text, pmk_grouped(most).text, text);
}
