/* SPDX-License-Identifier: MIT */
/* The fields of the registers in arch/registers.h. */
#ifndef PMUKIT_ARCH_FIELDS_H
#define PMUKIT_ARCH_FIELDS_H

#include <stdbool.h>
#include <stdint.h>

#define PMK_BIT(n) (UINT64_C(1) << (n))

#define PMK_PMCR_E PMK_BIT(0)  /* enable */
#define PMK_PMCR_P PMK_BIT(1)  /* zero the event counters; reads as 0 */
#define PMK_PMCR_C PMK_BIT(2)  /* zero the cycle counter; reads as 0 */
#define PMK_PMCR_D PMK_BIT(3)  /* count one cycle in 64, unless LC is set */
#define PMK_PMCR_X PMK_BIT(4)  /* export events */
#define PMK_PMCR_DP PMK_BIT(5) /* stop the cycle counter where events are prohibited */
#define PMK_PMCR_LC PMK_BIT(6) /* the cycle counter overflows at 64 bits; PMUv3 */
#define PMK_PMCR_LP PMK_BIT(7) /* event counters overflow at 64 bits; PMUv3p5 */
#define PMK_PMCR_N_SHIFT 11
#define PMK_PMCR_N(pmcr) ((unsigned int)((pmcr) >> PMK_PMCR_N_SHIFT & 31))
#define PMK_CYCLE_DIVIDER 64

#define PMK_PMSELR_SEL 31U

/* PMEVTYPER, PMCCFILTR and PMICFILTR. arch/filter.h says what the bits mean together. */
#define PMK_FILTER_SH PMK_BIT(24)
#define PMK_FILTER_M PMK_BIT(26)
#define PMK_FILTER_NSH PMK_BIT(27)
#define PMK_FILTER_NSU PMK_BIT(28)
#define PMK_FILTER_NSK PMK_BIT(29)
#define PMK_FILTER_U PMK_BIT(30)
#define PMK_FILTER_P PMK_BIT(31)

#define PMK_PMUSERENR_EN PMK_BIT(0)  /* EL0 may use every _EL0 register */
#define PMK_PMUSERENR_SW PMK_BIT(1)  /* ... write PMSWINC; PMUv3 */
#define PMK_PMUSERENR_CR PMK_BIT(2)  /* ... read the cycle counter; PMUv3 */
#define PMK_PMUSERENR_ER PMK_BIT(3)  /* ... read event counters, and use PMSELR; PMUv3 */
#define PMK_PMUSERENR_UEN PMK_BIT(4) /* ... use the counters in PMUACR; PMUv3p9 */

#define PMK_MDCR_EL2_HPMN UINT64_C(31) /* counters from this one up belong to EL2 */
#define PMK_MDCR_EL2_TPM PMK_BIT(6)    /* trap every PMU register */
#define PMK_MDCR_EL2_HPME PMK_BIT(7)   /* PMCR.E for EL2's counters */
#define PMK_MDCR_EL2_HPMD PMK_BIT(17)  /* the other counters stop at EL2; PMUv3p1 */
#define PMK_MDCR_EL2_HCCD PMK_BIT(23)  /* the cycle counter stops at EL2; PMUv3p5 */
#define PMK_MDCR_EL2_HLP PMK_BIT(26)   /* PMCR.LP for EL2's counters; PMUv3p5 */

#define PMK_MDCR_EL3_ENPM2 PMK_BIT(7) /* do not trap the registers of PMUv3p9 */
#define PMK_MDCR_EL3_SPME PMK_BIT(17) /* allow events in Secure state */
#define PMK_MDCR_EL3_SCCD PMK_BIT(23) /* no cycles in Secure state; PMUv3p5 */
#define PMK_MDCR_EL3_MCCD PMK_BIT(34) /* no cycles at EL3; PMUv3p7 */
#define PMK_MDCR_EL3_MPMX PMK_BIT(35) /* no events at EL3; PMUv3p7 */

/* Fields of ID registers are four bits wide. These are their positions. */
#define PMK_ID_FIELD(value, shift) ((unsigned int)((uint64_t)(value) >> (shift)&15))
#define PMK_ID_AA64DFR0_PMUVER 8
#define PMK_ID_AA64DFR1_PMICNTR 36
#define PMK_ID_AA64PFR0_EL0 0 /* 2 if EL0 can run AArch32 */
#define PMK_ID_AA64PFR0_EL2 8
#define PMK_ID_AA64PFR0_EL3 12
#define PMK_ID_DFR0_PERFMON 24
#define PMK_ID_PFR1_VIRTUALIZATION 12

#define PMK_MIDR_IMPLEMENTER(midr) ((unsigned int)((midr) >> 24 & 0xff))
#define PMK_MIDR_PART(midr) ((unsigned int)((midr) >> 4 & 0xfff))
#define PMK_MIDR_VARIANT(midr) ((unsigned int)((midr) >> 20 & 0xf))
#define PMK_MIDR_REVISION(midr) ((unsigned int)((midr)&0xf))
#define PMK_MIDR_ARCHITECTURE UINT32_C(0xf0000) /* of every core since ARMv7 */
#define PMK_IMPLEMENTER_ARM 0x41

/* Of revision r0p0. */
static inline uint32_t pmk_midr_of(uint32_t implementer, uint32_t part)
{
	return implementer << 24 | PMK_MIDR_ARCHITECTURE | part << 4;
}

/* Whatever their revisions. */
static inline bool pmk_is_same_core(uint32_t a, uint32_t b)
{
	return PMK_MIDR_IMPLEMENTER(a) == PMK_MIDR_IMPLEMENTER(b) &&
	       PMK_MIDR_PART(a) == PMK_MIDR_PART(b);
}

#endif
