/* SPDX-License-Identifier: MIT */
/* Which core is this? */
#include <pmukit/catalog.h>

#include <stddef.h>

struct implementer {
	uint8_t code;
	char name[15];
};

struct pmk_core {
	uint8_t implementer;
	uint16_t part;
	char name[24];
};

#include "catalog/tables/cores.inc"

const struct pmk_core *pmk_core_by_midr(uint32_t midr)
{
	for (size_t i = 0; i < sizeof(cores) / sizeof(*cores); i++)
		if (cores[i].implementer == midr >> 24 && cores[i].part == (midr >> 4 & 0xfff))
			return &cores[i];
	return NULL;
}

const char *pmk_core_name(const struct pmk_core *core)
{
	return core->name;
}

const char *pmk_implementer_name(uint32_t midr)
{
	for (size_t i = 0; i < sizeof(implementers) / sizeof(*implementers); i++)
		if (implementers[i].code == midr >> 24)
			return implementers[i].name;
	return NULL;
}
