/* SPDX-License-Identifier: MIT */
/* Finding cores, events, aliases and formulas. */
#include "unit.h"

#include "catalog/aliases.h"
#include "catalog/metrics.h"

#define CORE(name) pmk_core_by_name(name)

UNIT_TEST(a_part_number_belongs_to_its_implementer)
{
	assert_string_equal(pmk_core_name(pmk_core_by_midr(0x411fd401)), "Neoverse V1");
	assert_string_equal(pmk_core_name(pmk_core_by_midr(0x481fd400)), "Cortex-A76 (HiSilicon)");
	assert_null(pmk_core_by_midr(0x410ffff0));
	assert_string_equal(pmk_implementer_name(0x410ffff0), "Arm");
	assert_null(pmk_implementer_name(0));
}

UNIT_TEST(every_core_is_found_by_its_name_and_its_midr)
{
	const struct pmk_core *core;
	unsigned int count = 0;

	for (; (core = pmk_core_at(count)); count++) {
		assert_ptr_equal(CORE(pmk_core_name(core)), core);
		assert_ptr_equal(pmk_core_by_midr(pmk_core_midr(core) | 0x300002), core);
	}
	assert_true(count > 100);
}

UNIT_TEST(names_are_matched_as_people_type_them)
{
	assert_ptr_equal(CORE("NEOVERSE_V2"), pmk_core_by_midr(0x410fd4f0));
	assert_ptr_equal(CORE("a76"), pmk_core_by_midr(0x410fd0b0));
	assert_ptr_not_equal(CORE("cortex-r52"), CORE("cortex-r52+"));
	assert_null(CORE("cortex-a"));
	assert_null(CORE(""));
}

UNIT_TEST(compatibles_of_cpu_and_pmu_nodes)
{
	assert_ptr_equal(pmk_core_by_compatible("arm,cortex-a5"), CORE("a5"));
	assert_ptr_equal(pmk_core_by_compatible("arm,cortex-a55-pmu"), CORE("a55"));
	assert_ptr_equal(pmk_core_by_compatible("nvidia,carmel-pmu"), CORE("carmel"));
	assert_ptr_equal(pmk_core_by_compatible("nvidia,tegra194-carmel"), CORE("carmel"));
	assert_null(pmk_core_by_compatible("arm,armv8-pmuv3"));
	assert_null(pmk_core_by_compatible("-pmu"));
}

UNIT_TEST(one_name_has_different_numbers_on_different_cores)
{
	assert_int_equal(pmk_event_code(CORE("a55"), "stall_backend_ilock"), 0xe4);
	assert_int_equal(pmk_event_code(CORE("c1-nano"), "STALL_BACKEND_ILOCK"), 0x816c);
	assert_true(pmk_event_code(CORE("a76"), "STALL_BACKEND_ILOCK") < 0);
	assert_string_equal(pmk_event_name(CORE("kryo 4xx silver"), 0xe4), "STALL_BACKEND_ILOCK");
}

UNIT_TEST(no_name_finds_a_disputed_event)
{
	assert_true(pmk_event_code(CORE("a9"), "INST_RETIRED") < 0);
	assert_true(pmk_event_code(CORE("a8"), "L1D_CACHE_RD") < 0);
	assert_null(pmk_event_name(CORE("r8"), 0x61));
	assert_int_equal(pmk_event_code(CORE("a15"), "L1D_CACHE_RD"), 0x40);
}

UNIT_TEST(a_core_without_a_list_gets_only_what_its_pmu_defines)
{
	assert_false(pmk_core_has_event_list(CORE("carmel")));
	assert_int_equal(pmk_event_code(CORE("carmel"), "STALL_SLOT"), 0x3f);
	assert_true(pmk_event_code(CORE("carmel"), "L1D_CACHE_RD") < 0);
	assert_int_equal(pmk_event_code(CORE("krait"), "BUS_CYCLES"), 0x1d);
	assert_true(pmk_event_code(CORE("scorpion"), "MEM_ACCESS") < 0);
	assert_true(pmk_event_code(CORE("Firestorm (M1)"), "CPU_CYCLES") < 0);
	assert_int_equal(pmk_event_code(NULL, "SVE_INST_SPEC"), 0x8006);
}

UNIT_TEST(a_quirk_comes_before_the_usual_choice)
{
	struct pmk_alias_choice choice;

	assert_true(pmk_alias_choice(CORE("a9"), "Instructions", 0, &choice));
	assert_int_equal(choice.code, 0x68);
	assert_true(choice.unlisted);
	assert_true(pmk_alias_choice(CORE("a7"), "instructions", 0, &choice));
	assert_int_equal(choice.code, 0x08);
	assert_false(pmk_alias_choice(CORE("a7"), "instructions", 1, &choice));
	assert_true(pmk_alias_choice(CORE("a15"), "branch-instructions", 0, &choice));
	assert_int_equal(choice.code, 0x76);
	assert_false(pmk_is_alias("branch"));
}

UNIT_TEST(formulas_go_by_revision)
{
	const struct pmk_core *n2 = CORE("n2");

	assert_int_equal(pmk_midr_revision(0x412fd493), 0x23);
	assert_ptr_equal(pmk_metric_set_of(n2, 0x00), pmk_metric_set_of(n2, 0x02));
	assert_ptr_not_equal(pmk_metric_set_of(n2, 0x02), pmk_metric_set_of(n2, 0x03));
	assert_ptr_equal(pmk_metric_set_of(n2, 0x03), pmk_metric_set_of(n2, 0x10));
	assert_ptr_equal(pmk_metric_set_of(CORE("azure cobalt 100"), 0), pmk_metric_set_of(n2, 0));
	assert_false(pmk_metric_set_is_portable(pmk_metric_set_of(n2, 0)));
	assert_true(pmk_metric_set_is_portable(pmk_metric_set_of(CORE("x3"), 0)));
	assert_true(pmk_metric_set_is_portable(pmk_metric_set_of(NULL, 0)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_part_number_belongs_to_its_implementer),
		cmocka_unit_test(every_core_is_found_by_its_name_and_its_midr),
		cmocka_unit_test(names_are_matched_as_people_type_them),
		cmocka_unit_test(compatibles_of_cpu_and_pmu_nodes),
		cmocka_unit_test(one_name_has_different_numbers_on_different_cores),
		cmocka_unit_test(no_name_finds_a_disputed_event),
		cmocka_unit_test(a_core_without_a_list_gets_only_what_its_pmu_defines),
		cmocka_unit_test(a_quirk_comes_before_the_usual_choice),
		cmocka_unit_test(formulas_go_by_revision),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
