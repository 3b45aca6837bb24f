/* SPDX-License-Identifier: MIT */
/* `pmukit-check --calls`, for linking with the shared library. */
#include "check.h"

int main(void)
{
	return print_own_call_costs();
}
