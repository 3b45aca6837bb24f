/* SPDX-License-Identifier: MIT */
/* The driver's register layer, at EL2 of a made-up CPU. */
#include "silicon.h"

#include "driver/regs.h"
#include "guest.h"

struct silicon *silicon_current;
static bool booting;

static uint64_t access_pmu(enum pmk_vpmu_form form, unsigned int reg, bool write, uint64_t value)
{
	struct pmk_vpmu_access access = { form, reg, 1, write, value, 0, 0 };
	enum pmk_vpmu_result result = pmk_vpmu_emulate(&silicon_current->pmu, &access);

	if (result == PMK_VPMU_NOT_PMU)
		return pmk_vpmu_id_register(&silicon_current->pmu, &access, 0);
	assert_int_equal(result, PMK_VPMU_DONE);
	return access.value;
}

static uint64_t access_register(enum pmk_reg reg, bool write, uint64_t value)
{
	unsigned int cp15 = PMK_VPMU_CP15(PMK_REG_CP15_OPC1(reg), PMK_REG_CRN(reg),
					  PMK_REG_CRM(reg), PMK_REG_OP2(reg));

	if (silicon_current->aarch32)
		return access_pmu(PMK_VPMU_FORM_CP15, cp15, write, value);
	return access_pmu(PMK_VPMU_FORM_SYSREG, reg, write, value);
}

uint64_t pmk_drv_reg_read(enum pmk_reg reg)
{
	return access_register(reg, false, 0);
}

void pmk_drv_reg_write(enum pmk_reg reg, uint64_t value)
{
	access_register(reg, true, value);
}

uint64_t pmk_drv_mrrc_cycles(void)
{
	return access_pmu(PMK_VPMU_FORM_CP15_PAIR, PMK_PMCCNTR_CP15_CRM, false, 0);
}

void pmk_drv_mcrr_cycles(uint64_t value)
{
	access_pmu(PMK_VPMU_FORM_CP15_PAIR, PMK_PMCCNTR_CP15_CRM, true, value);
}

bool pmk_drv_is_aarch32(void)
{
	return silicon_current->aarch32;
}

unsigned int pmk_drv_current_level(void)
{
	return 2;
}

unsigned long pmk_drv_irq_save(void)
{
	return 0;
}

void pmk_drv_irq_restore(unsigned long state)
{
	(void)state;
}

/* The driver checks once that cycles pass. After that, only the tests make events. */
void pmk_drv_barrier(void)
{
	if (booting)
		pmk_vpmu_soft_add(&silicon_current->events, PMK_EVENT_CPU_CYCLES, 1, 1);
}

void silicon_boot(struct silicon *cpu, enum pmk_vpmu_mode mode, bool aarch32,
		  const uint16_t *events, size_t event_count)
{
	struct pmk_vpmu_config config = { .mode = mode, .counters = PMK_MAX_EVENT_COUNTERS };

	silicon_current = cpu;
	cpu->aarch32 = aarch32;
	pmk_vpmu_soft_init(&cpu->events, events, event_count);
	assert_int_equal(pmk_vpmu_init(&cpu->pmu, &config, &cpu->events.backend), 0);
	assert_int_equal(pmk_vpmu_load(&cpu->pmu, &cpu->events.backend), 0);
	booting = true;
	assert_int_equal(pmk_drv_init(&cpu->driver, PMK_DRV_INTERRUPT | PMK_DRV_HAS_MRRC), 0);
	booting = false;
}

void silicon_take_interrupt(unsigned int el)
{
	struct silicon *cpu = silicon_current;

	if (!pmk_vpmu_irq(&cpu->pmu))
		return;
	if (cpu->hardware.backend.vpmu)
		pmk_vpmu_sync(cpu->hardware.backend.vpmu, el);
	pmk_drv_handle_interrupt(&cpu->driver, 0);
	assert_false(pmk_vpmu_irq(&cpu->pmu));
}
