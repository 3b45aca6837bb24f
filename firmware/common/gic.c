/* SPDX-License-Identifier: MIT */
/* A GICv2 or GICv3, set up to deliver interrupts of one priority to the boot CPU. */
#include "common/gic.h"

#include "arch/fields.h"
#include "common/board.h"
#include "common/cpu.h"
#include "common/mmio.h"

/* The distributor. A GICv3 keeps the first 32 interrupts in the redistributor, laid out alike. */
#define GICD_CTLR 0x0000
#define GICD_CTLR_GROUP0 0x01U
#define GICD_CTLR_GROUP1 0x02U
#define GICD_CTLR_ARE 0x10U
#define GICD_CTLR_RWP 0x80000000U
#define GICD_TYPER 0x0004
#define GICD_IGROUPR 0x0080
#define GICD_ISENABLER 0x0100
#define GICD_ICENABLER 0x0180
#define GICD_ISPENDR 0x0200
#define GICD_IPRIORITYR 0x0400
#define GICD_ITARGETSR 0x0800
#define GICD_ICFGR 0x0c00
#define GICD_IROUTER 0x6000

#define GICR_WAKER 0x0014
#define GICR_WAKER_ASLEEP 0x4U
#define GICR_PRIVATE_FRAME 0x10000

#define GICC_CTLR 0x00
#define GICC_PMR 0x04
#define GICC_IAR 0x0c
#define GICC_EOIR 0x10

#define ICC_PMR PMK_REG(3, 0, 4, 6, 0)
#define ICC_IAR0 PMK_REG(3, 0, 12, 8, 0)
#define ICC_EOIR0 PMK_REG(3, 0, 12, 8, 1)
#define ICC_IAR1 PMK_REG(3, 0, 12, 12, 0)
#define ICC_EOIR1 PMK_REG(3, 0, 12, 12, 1)
#define ICC_SRE_EL1 PMK_REG(3, 0, 12, 12, 5)
#define ICC_IGRPEN0 PMK_REG(3, 0, 12, 12, 6)
#define ICC_IGRPEN1 PMK_REG(3, 0, 12, 12, 7)
#define ICC_SRE_EL2 PMK_REG(3, 4, 12, 9, 5)
#define ICC_SRE_EL3 PMK_REG(3, 6, 12, 12, 5)

#define PRIVATE_INTERRUPTS 32
#define FIRST_SPECIAL_ID 1020U
#define FOUR_TIMES(byte) (0x01010101U * (byte))

static struct {
	uintptr_t distributor, cpu_interface, private_frame;
	bool is_v3;
	bool uses_group0; /* in Secure state, where it arrives as FIQ */
} gic;

/* The word that holds `id` in an array of fields of that many bits. */
static uintptr_t word_of(unsigned int array, unsigned int id, unsigned int bits)
{
	return (id < PRIVATE_INTERRUPTS ? gic.private_frame : gic.distributor) + array +
	       id * bits / 32 * 4;
}

static bool cpu_has_v3_interface(void)
{
#ifdef __aarch64__
	return PMK_ID_FIELD(pmk_sysreg_read(PMK_ID_AA64PFR0), 24);
#else
	return PMK_ID_FIELD(pmk_sysreg_read(PMK_ID_PFR1), 28);
#endif
}

static void enable_v3_interface(void)
{
#ifdef __aarch64__
	if (cpu_level() == 3)
		pmk_sysreg_write(ICC_SRE_EL3, 0xf);
#endif
	if (cpu_level() == 2)
		pmk_sysreg_write(ICC_SRE_EL2, 0xf);
	else if (cpu_level() == 1)
		pmk_sysreg_write(ICC_SRE_EL1, 0x7);
	pmk_isb();
	pmk_sysreg_write(ICC_PMR, 0xff);
	if (gic.uses_group0)
		pmk_sysreg_write(ICC_IGRPEN0, 1);
	else
		pmk_sysreg_write(ICC_IGRPEN1, 1);
	pmk_isb();
}

static void init_v3(uintptr_t redistributor)
{
	gic.private_frame = redistributor + GICR_PRIVATE_FRAME;
	gic.uses_group0 = cpu_is_secure();
	mmio_write(gic.distributor + GICD_CTLR, GICD_CTLR_ARE);
	while (mmio_read(gic.distributor + GICD_CTLR) & GICD_CTLR_RWP)
		;
	mmio_write(gic.distributor + GICD_CTLR,
		   GICD_CTLR_ARE | (gic.uses_group0 ? GICD_CTLR_GROUP0 : GICD_CTLR_GROUP1));
	mmio_write(redistributor + GICR_WAKER, 0);
	while (mmio_read(redistributor + GICR_WAKER) & GICR_WAKER_ASLEEP)
		;
	for (unsigned int id = 0; id < board_irq_count(); id += 32)
		mmio_write(word_of(GICD_IGROUPR, id, 1), gic.uses_group0 ? 0 : UINT32_MAX);
	enable_v3_interface();
}

/* Bit 0 of either control register enables the group that this security state owns. */
static void init_v2(void)
{
	gic.private_frame = gic.distributor;
	mmio_write(gic.distributor + GICD_CTLR, 1);
	mmio_write(gic.cpu_interface + GICC_PMR, 0xff);
	mmio_write(gic.cpu_interface + GICC_CTLR, 1);
}

void gic_init(uintptr_t distributor, uintptr_t cpu_interface, uintptr_t redistributor)
{
	gic.distributor = distributor;
	gic.cpu_interface = cpu_interface;
	gic.is_v3 = cpu_has_v3_interface();
	if (gic.is_v3)
		init_v3(redistributor);
	else
		init_v2();
	for (unsigned int id = 0; id < board_irq_count(); id += 32)
		mmio_write(word_of(GICD_ICENABLER, id, 1), UINT32_MAX);
	for (unsigned int id = 16; id < board_irq_count(); id += 16)
		mmio_write(word_of(GICD_ICFGR, id, 2), 0);
}

unsigned int board_irq_count(void)
{
	unsigned int count = 32 * ((mmio_read(gic.distributor + GICD_TYPER) & 31) + 1);

	return count < FIRST_SPECIAL_ID ? count : FIRST_SPECIAL_ID;
}

static void route_to_this_cpu(unsigned int id)
{
	if (gic.is_v3) {
		uint64_t mpidr = pmk_sysreg_read(PMK_MPIDR);

		mmio_write(word_of(GICD_IROUTER, id, 64), mpidr & 0xffffff);
		mmio_write(word_of(GICD_IROUTER, id, 64) + 4, mpidr >> 32 & 0xff);
	} else {
		/* The targets of the private interrupts read as the reader's own bit. */
		mmio_write(word_of(GICD_ITARGETSR, id, 8),
			   mmio_read(word_of(GICD_ITARGETSR, 28, 8)));
	}
}

void board_irq_set_enabled(unsigned int id, bool enabled)
{
	if (enabled) {
		mmio_write(word_of(GICD_IPRIORITYR, id, 8), FOUR_TIMES(0xa0));
		if (id >= PRIVATE_INTERRUPTS)
			route_to_this_cpu(id);
	}
	mmio_write(word_of(enabled ? GICD_ISENABLER : GICD_ICENABLER, id, 1), 1U << id % 32);
}

bool board_irq_is_pending(unsigned int id)
{
	return mmio_read(word_of(GICD_ISPENDR, id, 1)) >> id % 32 & 1;
}

int board_irq_acknowledge(void)
{
	uint32_t id;

	if (!gic.is_v3)
		id = mmio_read(gic.cpu_interface + GICC_IAR) & 0x3ff;
	else if (gic.uses_group0)
		id = pmk_sysreg_read(ICC_IAR0);
	else
		id = pmk_sysreg_read(ICC_IAR1);
	return id < FIRST_SPECIAL_ID ? (int)id : -1;
}

void board_irq_end(unsigned int id)
{
	if (!gic.is_v3)
		mmio_write(gic.cpu_interface + GICC_EOIR, id);
	else if (gic.uses_group0)
		pmk_sysreg_write(ICC_EOIR0, id);
	else
		pmk_sysreg_write(ICC_EOIR1, id);
}
