/* SPDX-License-Identifier: MIT */
/* A guest's accesses from EL1 in AArch64, which the test expects to succeed. */
#ifndef PMUKIT_TESTS_VPMU_GUEST_H
#define PMUKIT_TESTS_VPMU_GUEST_H

#include <pmukit/vpmu.h>

#include "arch/fields.h"
#include "arch/registers.h"
#include "unit.h"

static inline uint64_t guest_read(struct pmk_vpmu *vpmu, unsigned int reg)
{
	struct pmk_vpmu_access access = { .reg = reg, .el = 1 };

	assert_int_equal(pmk_vpmu_emulate(vpmu, &access), PMK_VPMU_DONE);
	return access.value;
}

static inline void guest_write(struct pmk_vpmu *vpmu, unsigned int reg, uint64_t value)
{
	struct pmk_vpmu_access access = { .reg = reg, .el = 1, .write = true, .value = value };

	assert_int_equal(pmk_vpmu_emulate(vpmu, &access), PMK_VPMU_DONE);
}

/* Starts event counter n from `value`, with its interrupt on. It keeps PMCR.LP. */
static inline void guest_count(struct pmk_vpmu *vpmu, unsigned int n, uint32_t type, uint64_t value)
{
	guest_write(vpmu, PMK_PMEVTYPER(n), type);
	guest_write(vpmu, PMK_PMEVCNTR(n), value);
	guest_write(vpmu, PMK_PMINTENSET, PMK_BIT(n));
	guest_write(vpmu, PMK_PMCNTENSET, PMK_BIT(n));
	guest_write(vpmu, PMK_PMCR, guest_read(vpmu, PMK_PMCR) | PMK_PMCR_E);
}

#endif
