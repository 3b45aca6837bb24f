/* SPDX-License-Identifier: MIT */
/* Faults and statuses in words. Firmware that prints nothing can leave this file out. */
#include <pmukit/driver.h>

/* In the order of enum pmk_drv_fault. One string, so that no pointer needs relocating. */
static const char faults[] = "no fault\0"
			     "no hardware support\0"
			     "the PMU reads as zero: a hypervisor hides it\0"
			     "events do not count: in Secure state, set MDCR_EL3.SPME (SDCR.SPME)\0"
			     "events do not count: assert NIDEN, and SPNIDEN in Secure state\0"
			     "events do not count at EL3: clear MDCR_EL3.MPMX\0"
			     "events do not count at EL2: clear MDCR_EL2.HPMD\0"
			     "cycles do not count: in Secure state, clear MDCR_EL3.SCCD\0"
			     "cycles do not count at EL3: clear MDCR_EL3.MCCD\0"
			     "cycles do not count at EL2: clear MDCR_EL2.HCCD\0"
			     "the counters stand still\0"
			     "this PMU lacks the event\0"
			     "too few counters are free\0"
			     "an argument is out of range, or the group is open\0"
			     "this PMU lacks that means of counting to 64 bits\0"
			     "this PMU cannot filter by those levels\0"
			     "read-only user access needs PMUv3\0"
			     "sampling needs PMK_DRV_INTERRUPT and a ring\0"
			     "unknown fault";

const char *pmk_drv_explain(enum pmk_drv_fault fault)
{
	const char *text = faults;

	for (unsigned int skipped = 0; skipped < fault && skipped <= PMK_DRV_CANNOT_SAMPLE; text++)
		skipped += !*text;
	return text;
}

const char *pmk_drv_explain_status(unsigned int status)
{
	if (status & PMK_DRV_PROHIBITED)
		return "partial: counting is prohibited at this level";
	if (status & PMK_DRV_DISPLACED)
		return "partial: the task ran without its counters";
	return status ? "partial: a late poll or interrupt may have lost a wrap" : "exact";
}
