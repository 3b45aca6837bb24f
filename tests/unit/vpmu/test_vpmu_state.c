/* SPDX-License-Identifier: MIT */
/* The saved state: its stored sample, and all that must be refused. */
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "guest.h"

#define SIZE PMK_VPMU_STATE_SIZE

static const uint16_t events[] = { PMK_EVENT_INST_RETIRED, PMK_EVENT_L1D_CACHE };
static const struct pmk_vpmu_config sample_config = { .mode = PMK_VPMU_V3P5, .counters = 6 };
static struct pmk_vpmu_soft soft;
static struct pmk_vpmu vpmu;
static uint8_t sample[SIZE + 1];

static void start(struct pmk_vpmu_config config, size_t event_count)
{
	pmk_vpmu_soft_init(&soft, events, event_count);
	assert_int_equal(pmk_vpmu_init(&vpmu, &config, &soft.backend), 0);
	assert_int_equal(pmk_vpmu_load(&vpmu, &soft.backend), 0);
}

static int read_sample(void **state __attribute__((unused)))
{
	FILE *file = fopen(SAMPLE, "rb");

	assert_non_null(file);
	assert_int_equal(fread(sample, 1, sizeof(sample), file), SIZE);
	fclose(file);
	start(sample_config, 1);
	return 0;
}

/* Restores the sample with one byte changed, and a CRC to match. */
static int restore_forged(size_t offset, uint8_t flipped)
{
	uint8_t forged[SIZE];
	uint32_t crc;

	memcpy(forged, sample, SIZE);
	forged[offset] ^= flipped;
	crc = crc32(0, forged, SIZE - 4);
	for (int i = 0; i < 4; i++)
		forged[SIZE - 4 + i] = crc >> 8 * i;
	return pmk_vpmu_restore(&vpmu, forged, SIZE);
}

UNIT_TEST(saving_gives_the_sample_with_the_live_counts)
{
	uint8_t saved[SIZE];

	guest_count(&vpmu, 0, PMK_FILTER_P | PMK_EVENT_INST_RETIRED, UINT32_MAX - 9);
	guest_count(&vpmu, 1, PMK_EVENT_CHAIN, 0x1122334455667700);
	guest_write(&vpmu, PMK_PMCNTENSET, PMK_BIT(PMK_CYCLE_COUNTER));
	guest_write(&vpmu, PMK_PMCR, PMK_PMCR_E | PMK_PMCR_D | PMK_PMCR_C);
	guest_write(&vpmu, PMK_PMSELR, 5);
	guest_write(&vpmu, PMK_PMUSERENR, PMK_PMUSERENR_CR);
	pmk_vpmu_soft_add(&soft, PMK_EVENT_INST_RETIRED, 0, 30);
	pmk_vpmu_soft_add(&soft, PMK_EVENT_CPU_CYCLES, 0, 1000);
	assert_int_equal(pmk_vpmu_save(&vpmu, saved, SIZE - 1), -PMK_ENOSPC);
	assert_int_equal(pmk_vpmu_save(&vpmu, saved, SIZE), SIZE);
	assert_memory_equal(saved, sample, SIZE);
}

UNIT_TEST(the_sample_of_format_1_counts_on)
{
	assert_int_equal(pmk_vpmu_restore(&vpmu, sample, SIZE), 0);
	assert_true(pmk_vpmu_irq(&vpmu));
	pmk_vpmu_soft_add(&soft, PMK_EVENT_INST_RETIRED, 0, 1);
	pmk_vpmu_soft_add(&soft, PMK_EVENT_CPU_CYCLES, 0, 24);
	assert_int_equal(guest_read(&vpmu, PMK_PMEVCNTR(0)), PMK_BIT(32) + 21);
	assert_int_equal(guest_read(&vpmu, PMK_PMEVCNTR(1)), 0x1122334455667701);
	assert_int_equal(guest_read(&vpmu, PMK_PMCCNTR), 1024 / 64);
}

UNIT_TEST(any_flipped_bit_or_wrong_length_is_refused_and_changes_nothing)
{
	struct pmk_vpmu before = vpmu;

	for (size_t bit = 0; bit < 8 * SIZE; bit++) {
		sample[bit / 8] ^= 1 << bit % 8;
		assert_int_equal(pmk_vpmu_restore(&vpmu, sample, SIZE), -PMK_EBADMSG);
		sample[bit / 8] ^= 1 << bit % 8;
	}
	for (size_t size = 0; size <= SIZE + 1; size += size == SIZE - 1 ? 2 : 1)
		assert_int_equal(pmk_vpmu_restore(&vpmu, sample, size), -PMK_EBADMSG);
	assert_memory_equal(&vpmu, &before, sizeof(vpmu));
}

UNIT_TEST(a_state_that_no_guest_could_reach_is_refused_despite_its_crc)
{
	assert_int_equal(restore_forged(56, 0xff), 0);		  /* a counter may hold anything */
	assert_int_equal(restore_forged(11, 0x40), -PMK_EBADMSG); /* 64 spare cycles */
	assert_int_equal(restore_forged(12, PMK_PMCR_P), -PMK_EBADMSG);
	assert_int_equal(restore_forged(16, 0x20), -PMK_EBADMSG); /* PMSELR */
	assert_int_equal(restore_forged(20, PMK_PMUSERENR_UEN), -PMK_EBADMSG);
	for (size_t mask = 24; mask <= 32; mask += 4)
		assert_int_equal(restore_forged(mask, 0x40), -PMK_EBADMSG); /* a seventh counter */
	assert_int_equal(restore_forged(56 + 8 * 6, 1), -PMK_EBADMSG);
	assert_int_equal(restore_forged(312 + 3, 0x02), -PMK_EBADMSG); /* MT: the sibling thread */
	assert_int_equal(restore_forged(440, 1), -PMK_EBADMSG);
}

static void save_sample_of(struct pmk_vpmu_config config)
{
	start(config, 1);
	assert_int_equal(pmk_vpmu_save(&vpmu, sample, SIZE), SIZE);
}

UNIT_TEST(state_that_this_mode_lacks_is_refused)
{
	assert_int_equal(restore_forged(48 + 3, 0x80),
			 -PMK_EBADMSG); /* STALL_SLOT, with no PMMIR */
	save_sample_of((struct pmk_vpmu_config){ .mode = PMK_VPMU_RAZ });
	assert_int_equal(restore_forged(20, PMK_PMUSERENR_EN), 0);
	assert_int_equal(restore_forged(16, 31), -PMK_EBADMSG); /* PMXEVCNTR would be undefined */
	save_sample_of((struct pmk_vpmu_config){ .mode = PMK_VPMU_ABSENT });
	assert_int_equal(restore_forged(20, PMK_PMUSERENR_EN), -PMK_EBADMSG);
	save_sample_of(
		(struct pmk_vpmu_config){ .mode = PMK_VPMU_V3, .features = PMK_VPMU_NO_AARCH32 });
	assert_int_equal(restore_forged(11, 1), -PMK_EBADMSG); /* there is no divider */
}

UNIT_TEST(another_machine_or_a_later_format_is_told_from_damage)
{
	assert_int_equal(restore_forged(4, 3), -PMK_EOPNOTSUPP);
	assert_int_equal(restore_forged(36, 8), -PMK_EOPNOTSUPP); /* another PMMIR */
	start((struct pmk_vpmu_config){ .mode = PMK_VPMU_V3P4, .counters = 6 }, 1);
	assert_int_equal(pmk_vpmu_restore(&vpmu, sample, SIZE), -PMK_EINVAL);
	start((struct pmk_vpmu_config){ .mode = PMK_VPMU_V3P5, .counters = 7 }, 1);
	assert_int_equal(pmk_vpmu_restore(&vpmu, sample, SIZE), -PMK_EINVAL);
	start(sample_config, 0);
	assert_int_equal(pmk_vpmu_restore(&vpmu, sample, SIZE), -PMK_EOPNOTSUPP);
}

UNIT_TEST(a_guest_that_moves_to_a_richer_host_sees_the_same_events)
{
	start(sample_config, 2);
	assert_int_equal(guest_read(&vpmu, PMK_PMCEID0), 0x40020111);
	assert_int_equal(pmk_vpmu_restore(&vpmu, sample, SIZE), 0);
	assert_int_equal(guest_read(&vpmu, PMK_PMCEID0), 0x40020101);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(saving_gives_the_sample_with_the_live_counts, read_sample),
		cmocka_unit_test_setup(the_sample_of_format_1_counts_on, read_sample),
		cmocka_unit_test_setup(
			any_flipped_bit_or_wrong_length_is_refused_and_changes_nothing,
			read_sample),
		cmocka_unit_test_setup(a_state_that_no_guest_could_reach_is_refused_despite_its_crc,
				       read_sample),
		cmocka_unit_test_setup(state_that_this_mode_lacks_is_refused, read_sample),
		cmocka_unit_test_setup(another_machine_or_a_later_format_is_told_from_damage,
				       read_sample),
		cmocka_unit_test_setup(a_guest_that_moves_to_a_richer_host_sees_the_same_events,
				       read_sample),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
