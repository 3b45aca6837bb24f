/* SPDX-License-Identifier: MIT */
/* The monitor's guest: prints what each kind of access costs, then the size of the state. */
#include <pmukit/vpmu.h>

#include "accesses.h"
#include "common/cpu.h"
#include "common/print.h"

int main(void)
{
	static struct timings timings;

	time_accesses(&timings);
	for (int kind = 0; kind < ACCESS_KINDS; kind++)
		print("%lu\n", instructions(&timings, kind));
	print("%lu\n", sizeof(struct pmk_vpmu) + sizeof(struct pmk_vpmu_hardware));
	print("%lu\n", sizeof(struct pmk_vpmu) + sizeof(struct pmk_vpmu_soft));
	return 0;
}
