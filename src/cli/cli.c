/* SPDX-License-Identifier: MIT */
/* What all commands share. */
#include "cli/cli.h"

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"

#include <pmukit/pmukit.h>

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

int cli_check_strict(enum pmk_status worst)
{
	if (worst == PMK_EXACT)
		return 0;
	cli_finish(pmk_fail(ENODATA, "--strict: a value is %s", pmk_status_name(worst)));
	return CLI_EXIT_UNMET;
}

int cli_parse_number(const char *option, const char *text, uint64_t least, uint64_t most,
		     uint64_t *number)
{
	if (pmk_parse_u64(text, 0, number) && *number >= least && *number <= most)
		return 0;
	return pmk_fail(EINVAL, "%s takes a whole number from %s to %s, not '%s'", option,
			pmk_grouped(least).text, pmk_grouped(most).text, text);
}
