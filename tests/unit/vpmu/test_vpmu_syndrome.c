/* SPDX-License-Identifier: MIT */
/* Decoding and completing trapped instructions, above all those that QEMU never traps. */
#include "guest.h"

#define MRS_X0_PMCR 0x6230e419
#define MRC_R0_PMCR 0x0e002419 /* with no condition in the syndrome */
#define MRRC_R0_R1_PMCCNTR 0x13e00413
#define WITH_CONDITION(condition) (1 << 24 | (condition) << 20)
#define RT(number) ((number) << 5)

#define EL1H 0x5
#define USER 0x10
#define SVC_THUMB 0x33
#define FLAGS(nzcv) ((uint64_t)(nzcv) << 28)
#define IT(state) (((state)&3) << 25 | ((state) >> 2) << 10)

static struct pmk_vpmu_access decoded(uint64_t esr, uint64_t spsr)
{
	struct pmk_vpmu_access access;
	uint64_t x[31];

	for (int i = 0; i < 31; i++)
		x[i] = 0xabcdef0000000000 + i;
	assert_true(pmk_vpmu_decode(&access, esr, spsr, x));
	return access;
}

UNIT_TEST(each_form_names_its_register_level_and_value)
{
	struct pmk_vpmu_access access = decoded(MRS_X0_PMCR, EL1H);

	assert_true(access.form == PMK_VPMU_FORM_SYSREG && access.reg == PMK_PMCR);
	assert_true(access.el == 1 && !access.write);
	access = decoded((MRS_X0_PMCR - 1) | RT(30), 0);
	assert_true(access.el == 0 && access.write && access.value == 0xabcdef000000001e);
	assert_int_equal(decoded((MRS_X0_PMCR - 1) | RT(31), 0).value, 0);

	access = decoded((MRC_R0_PMCR - 1) | RT(18), SVC_THUMB);
	assert_true(access.form == PMK_VPMU_FORM_CP15 && access.reg == PMK_VPMU_CP15(0, 9, 12, 0));
	assert_true(access.el == 1 && access.value == 18);
	access = decoded((MRRC_R0_R1_PMCCNTR - 1) | RT(5), USER);
	assert_true(access.form == PMK_VPMU_FORM_CP15_PAIR &&
		    access.reg == PMK_VPMU_CP15_PAIR(0, 9));
	assert_true(access.el == 0 && access.value == 0x100000005);

	assert_false(pmk_vpmu_decode(&access, 0x5a000000, EL1H, (uint64_t[31]){ 0 })); /* HVC */
}

UNIT_TEST(every_condition_is_tested_against_every_set_of_flags)
{
	/* Bit NZCV of each word says whether EQ, NE, CS and so on holds. */
	static const uint16_t holds[16] = { 0xf0f0, 0x0f0f, 0xcccc, 0x3333, 0xff00, 0x00ff,
					    0xaaaa, 0x5555, 0x0c0c, 0xf3f3, 0xaa55, 0x55aa,
					    0x0a05, 0xf5fa, 0xffff, 0xffff };

	for (unsigned int condition = 0; condition < 16; condition++)
		for (unsigned int nzcv = 0; nzcv < 16; nzcv++) {
			enum pmk_vpmu_form form = holds[condition] >> nzcv & 1 ? PMK_VPMU_FORM_CP15
									       : PMK_VPMU_FORM_NOP;
			uint64_t spsr = SVC_THUMB | FLAGS(nzcv);

			assert_int_equal(
				decoded(MRC_R0_PMCR | WITH_CONDITION(condition), spsr).form, form);
			assert_int_equal(decoded(MRC_R0_PMCR, spsr | IT(condition << 4 | 8)).form,
					 form);
		}
}

UNIT_TEST(an_it_block_runs_its_course_and_failed_instructions_change_nothing)
{
	/* ITETT EQ, with Z set: the second instruction is skipped. */
	uint64_t x[31] = { 0 }, pc = 0xfffffff4, spsr = SVC_THUMB | FLAGS(4) | IT(0x09);
	struct pmk_vpmu_config config = { .mode = PMK_VPMU_V2, .counters = 4 };
	struct pmk_vpmu_soft soft;
	struct pmk_vpmu vpmu;

	pmk_vpmu_soft_init(&soft, NULL, 0);
	assert_int_equal(pmk_vpmu_init(&vpmu, &config, &soft.backend), 0);
	for (int r = 0; r < 4; r++) {
		struct pmk_vpmu_access access;

		x[r] = 77;
		assert_true(pmk_vpmu_decode(&access, MRC_R0_PMCR | RT(r), spsr, x));
		assert_int_equal(pmk_vpmu_emulate(&vpmu, &access), PMK_VPMU_DONE);
		pmk_vpmu_complete(&access, x, &pc, &spsr);
		assert_int_equal(x[r], r == 1 ? 77 : 0x2000);
	}
	assert_int_equal(spsr, SVC_THUMB | FLAGS(4));
	assert_int_equal(pc, 4);
}

UNIT_TEST(register_31_is_zero_in_aarch64_and_the_flags_in_aarch32)
{
	struct pmk_vpmu_access access = decoded(MRS_X0_PMCR | RT(31), EL1H);
	uint64_t x[31] = { 0 }, pc = 0, spsr = EL1H | 0xc00 | 1 << 21;

	access.value = 0x9fffffff;
	pmk_vpmu_complete(&access, x, &pc, &spsr);
	assert_int_equal(spsr, EL1H); /* no longer after a branch, and the step has been taken */

	spsr = USER | FLAGS(6);
	access = decoded(MRC_R0_PMCR | RT(31), spsr);
	access.value = 0x9fffffff;
	pmk_vpmu_complete(&access, x, &pc, &spsr);
	assert_int_equal(spsr, USER | FLAGS(9));
	assert_memory_equal(x, (uint64_t[31]){ 0 }, sizeof(x));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_form_names_its_register_level_and_value),
		cmocka_unit_test(every_condition_is_tested_against_every_set_of_flags),
		cmocka_unit_test(
			an_it_block_runs_its_course_and_failed_instructions_change_nothing),
		cmocka_unit_test(register_31_is_zero_in_aarch64_and_the_flags_in_aarch32),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
