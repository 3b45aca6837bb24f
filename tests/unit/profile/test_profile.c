/* SPDX-License-Identifier: MIT */
/* The look-ups of addresses against plain searches, and 32-bit Arm's unwinding opcodes. */
#include "unit.h"

#include "profile/tasks.h"
#include "profile/unwind.h"

enum {
	COUNT = 200,
	SPAN = 64,
};

UNIT_TEST(an_address_belongs_to_the_newest_mapping_of_its_time)
{
	struct pmk_profile profile = { 0 };
	struct pmk_tasks tasks = { .profile = &profile };
	static struct pmk_change maps[COUNT];
	uint64_t seed = 1;

	for (uint64_t i = 0; i < COUNT; i++) {
		maps[i] = (struct pmk_change){ .kind = PMK_CHANGE_MAP,
					       .text = "/lib",
					       .time = i / 2 + 1 };
		maps[i].start = unit_random(&seed) % 16 * 4;
		maps[i].size = unit_random(&seed) % 4 * 4;
		maps[i].offset = i * 1000;
		pmk_tasks_apply(&tasks, &maps[i]);
	}
	for (int round = 0; round < 20000; round++) {
		uint64_t time = unit_random(&seed) % COUNT,
			 address = unit_random(&seed) % (2 * SPAN);
		struct pmk_view view = pmk_tasks_view(&tasks, 0, time);
		const struct pmk_location *found = pmk_view_locate(&view, address);
		uint64_t expected = UINT64_MAX;

		for (size_t i = 0; i < COUNT && maps[i].time <= time; i++)
			if (address - maps[i].start < maps[i].size)
				expected = address - maps[i].start + maps[i].offset;
		assert_int_equal(found ? found->offset : UINT64_MAX, expected);
	}
	pmk_tasks_free(&tasks);
	pmk_profile_free(&profile);
}

static const char *name_at(const struct pmk_symbols *symbols, uint64_t address)
{
	const struct pmk_symbol *symbol = pmk_symbols_find(symbols, address);

	return symbol ? symbol->name : "none";
}

UNIT_TEST(labels_aliases_and_gaps)
{
	static const struct pmk_symbol all[] = {
		{ 10, 30, .name = "__read" },
		{ 10, 30, .name = "read" },
		{ 20, 99, .name = "label", .is_open = true },
		{ 30, 35, .name = "write" },
		{ 40, 99, .name = "sizeless", .is_open = true },
		{ 50, 60, .name = "last" },
	};
	struct pmk_symbols symbols = { 0 };

	for (size_t i = sizeof(all) / sizeof(all[0]); i--;)
		pmk_symbols_add(&symbols, all[i]);
	pmk_symbols_sort(&symbols);
	assert_string_equal(name_at(&symbols, 9), "none");
	assert_string_equal(name_at(&symbols, 25), "read");
	assert_string_equal(name_at(&symbols, 35), "none");
	assert_string_equal(name_at(&symbols, 49), "sizeless");
	assert_string_equal(name_at(&symbols, 60), "none");
	pmk_symbols_free(&symbols);
}

/* Each word of the stack holds 1000 and its index; r7 points to word 8. 0 if the step fails. */
static uint64_t return_address_after(const char *opcodes, size_t count)
{
	static const struct pmk_isa arm = { EM_ARM, 4, PMK_ARM_SP, -1, PMK_ARM_LR };
	struct pmk_unwind_rules rules = { PMK_RULES_EHABI, .opcodes = (uint8_t *)opcodes,
					  .opcode_count = count };
	uint32_t stack[300];
	struct pmk_unwinder unwinder = { &arm,
					 .stack = { .at = (char *)stack, .left = sizeof(stack) },
					 .stack_address = 0x8000 };

	for (uint32_t i = 0; i < 300; i++)
		stack[i] = 1000 + i;
	pmk_unwinder_set(&unwinder, PMK_ARM_SP, 0x8000);
	pmk_unwinder_set(&unwinder, 7, 0x8020);
	return pmk_unwind_step(&unwinder, &rules, false) == PMK_STEP_TAKEN ? unwinder.return_address
									   : 0;
}

#define AFTER(opcodes) return_address_after(opcodes, sizeof(opcodes) - 1)

UNIT_TEST(ehabi_opcodes)
{
	assert_int_equal(AFTER("\x02\xa9"), 1005);	   /* sp += 12; pop {r4, r5, lr} */
	assert_int_equal(AFTER("\x97\x41\x84\x08"), 1007); /* sp = r7; sp -= 8; pop {r7, lr} */
	assert_int_equal(AFTER("\xb1\x08\x84\x00"), 1001); /* pop {r3}; pop {lr} */
	assert_int_equal(AFTER("\xb2\x81\x01\xa8"), 1259); /* sp += 0x204 + 4 * 129 */
	assert_int_equal(AFTER("\xc9\x81\xd0\xa8"), 1007); /* vpop {d8, d9}; vpop {d8} */
	assert_int_equal(AFTER("\x80\x00"), 0);		   /* refuses to unwind */
	assert_int_equal(AFTER("\xb0"), 0);		   /* lr is stale in a caller */
	assert_int_equal(AFTER("\xb2\xff\x01\xa8"), 0);	   /* beyond the copy of the stack */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_address_belongs_to_the_newest_mapping_of_its_time),
		cmocka_unit_test(labels_aliases_and_gaps),
		cmocka_unit_test(ehabi_opcodes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
