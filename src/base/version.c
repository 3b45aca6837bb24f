/* SPDX-License-Identifier: MIT */
/* The version, which the build supplies. */
#include <pmukit/pmukit.h>

const char *pmk_version(void)
{
	return PMUKIT_VERSION;
}
