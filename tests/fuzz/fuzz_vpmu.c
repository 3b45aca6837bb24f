/* SPDX-License-Identifier: MIT */
/* The input as a scenario against the reference, then as a saved state. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "../unit/vpmu/scenario.h"
#include "fuzz.h"

/* The input names bytes to change in a good state. Whatever is accepted must save the same. */
static void restore_forged(const uint8_t *data, size_t size)
{
	struct pmk_vpmu_config config = { .mode = data[0] % 9, .counters = data[1] % 32 };
	uint8_t state[PMK_VPMU_STATE_SIZE], again[PMK_VPMU_STATE_SIZE];
	struct pmk_vpmu_soft soft;
	struct pmk_vpmu vpmu;
	uint32_t crc;

	pmk_vpmu_soft_init(&soft, NULL, 0);
	if (pmk_vpmu_init(&vpmu, &config, &soft.backend) || pmk_vpmu_load(&vpmu, &soft.backend))
		abort();
	pmk_vpmu_save(&vpmu, state, sizeof(state));
	for (size_t i = 2; i + 2 < size && i < 20; i += 3)
		state[(data[i] << 8 | data[i + 1]) % sizeof(state)] = data[i + 2];
	crc = crc32(0, state, sizeof(state) - 4);
	for (int i = 0; i < 4; i++)
		state[sizeof(state) - 4 + i] = crc >> 8 * i;

	if (!pmk_vpmu_restore(&vpmu, state, sizeof(state))) {
		pmk_vpmu_save(&vpmu, again, sizeof(again));
		if (memcmp(state, again, sizeof(state)) != 0)
			abort();
	}
	pmk_vpmu_restore(&vpmu, data, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	scenario_play(&scenario_software_source, data, size);
	if (size >= 2)
		restore_forged(data, size);
	return 0;
}
