/* SPDX-License-Identifier: MIT */
/* How the ID registers spell each PMU version, and what each version has. */
#ifndef PMUKIT_ARCH_VERSION_H
#define PMUKIT_ARCH_VERSION_H

#include <stdbool.h>

#include <pmukit/pmu.h>

#include "arch/fields.h"

/* In either ID field: a PMU of the vendor's own design, which none of these rules describe. */
#define PMK_ID_VENDOR_PMU 15

/* From ID_DFR0.PerfMon, whose values the enum shares. A later version counts as the last known. */
static inline enum pmk_pmu_version pmk_version_from_perfmon(unsigned int perfmon)
{
	if (perfmon == PMK_ID_VENDOR_PMU)
		return PMK_PMU_NONE;
	return perfmon > PMK_PMU_V3P9 ? PMK_PMU_V3P9 : (enum pmk_pmu_version)perfmon;
}

/* From ID_AA64DFR0_EL1.PMUVer, which differs only in writing PMUv3 as 1. */
static inline enum pmk_pmu_version pmk_version_from_pmuver(unsigned int pmuver)
{
	return pmuver >= 1 && pmuver <= 3 ? PMK_PMU_V3 : pmk_version_from_perfmon(pmuver);
}

static inline unsigned int pmk_version_to_perfmon(enum pmk_pmu_version version)
{
	return version;
}

/* AArch64 has no way to name PMUv1 or PMUv2: they come out as no PMU. */
static inline unsigned int pmk_version_to_pmuver(enum pmk_pmu_version version)
{
	return version > PMK_PMU_V3 ? version : version == PMK_PMU_V3;
}

static inline const char *pmk_version_name(enum pmk_pmu_version version)
{
	static const char names[][8] = { "none",    "PMUv1",   "PMUv2",	  "PMUv3",   "PMUv3p1",
					 "PMUv3p4", "PMUv3p5", "PMUv3p7", "PMUv3p8", "PMUv3p9" };

	return names[version];
}

static inline bool pmk_has_filters(enum pmk_pmu_version version)
{
	return version >= PMK_PMU_V2;
}

/* PMEVCNTR<n>, PMEVTYPER<n> and PMCCFILTR, beside the route through PMSELR. */
static inline bool pmk_has_direct_registers(enum pmk_pmu_version version)
{
	return version >= PMK_PMU_V3;
}

static inline bool pmk_has_long_cycle_counter(enum pmk_pmu_version version)
{
	return version >= PMK_PMU_V3;
}

static inline bool pmk_has_long_event_counters(enum pmk_pmu_version version)
{
	return version >= PMK_PMU_V3P5;
}

static inline bool pmk_has_pmmir(enum pmk_pmu_version version)
{
	return version >= PMK_PMU_V3P4;
}

/* The bits of PMEVTYPER that hold the event's number. */
static inline uint32_t pmk_event_mask(enum pmk_pmu_version version)
{
	return version >= PMK_PMU_V3P1 ? 0xffff : version == PMK_PMU_V3 ? 0x3ff : 0xff;
}

/* The bits of PMCR that keep what is written, up to those of PMUv3p5. */
static inline uint32_t pmk_pmcr_stored_bits(enum pmk_pmu_version version)
{
	return PMK_PMCR_E | PMK_PMCR_D | PMK_PMCR_X | PMK_PMCR_DP |
	       (pmk_has_long_cycle_counter(version) ? PMK_PMCR_LC : 0) |
	       (pmk_has_long_event_counters(version) ? PMK_PMCR_LP : 0);
}

/* The bits of PMUSERENR that keep what is written, up to those of PMUv3p5. */
static inline uint32_t pmk_pmuserenr_stored_bits(enum pmk_pmu_version version)
{
	if (version < PMK_PMU_V3)
		return PMK_PMUSERENR_EN;
	return PMK_PMUSERENR_EN | PMK_PMUSERENR_SW | PMK_PMUSERENR_CR | PMK_PMUSERENR_ER;
}

#endif
