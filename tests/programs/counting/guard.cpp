/* SPDX-License-Identifier: MIT */
/* The C++ scope guard. It is built twice: also with PMK_NO_REGIONS, and then without the library.
 */
#include "perf/loop.h"

#include <pmukit/pmukit.h>

#include <stdexcept>
#include <string>

static int names_made;

__attribute__((unused)) static std::string make_name()
{
	return "made-" + std::to_string(++names_made);
}

static void fail_inside()
{
	PMK_REGION_SCOPE("throws");
	pmk_run_instructions(2000000);
	throw std::runtime_error("on purpose");
}

int main()
{
	{
		PMK_REGION_SCOPE("block");
		PMK_REGION_SCOPE(make_name().c_str());
		pmk_run_instructions(8000000);
	}
	try {
		fail_inside();
	} catch (const std::runtime_error &) {
		PMK_REGION_BEGIN("handler");
		PMK_REGION_END("handler");
	}
	printf("%d\n", names_made);
	return 0;
}
