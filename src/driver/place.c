/* SPDX-License-Identifier: MIT */
/* Decide which counter each event of a group gets, and how it is programmed. No register is used.
 */
#include "arch/filter.h"
#include "arch/version.h"
#include "driver/internal.h"

#define MAX_PERIOD (UINT64_C(1) << 62)

/*
 * An extended counter is always loaded within the upper half of its range. Its value then tells,
 * by its sign, on which side of the overflow it stands.
 */
#define MAX_EXTENDED_ROOM INT32_MAX

static unsigned int levels_of(const struct pmk_drv_info *info, const struct pmk_drv_event *event)
{
	return event->levels ? event->levels : ((2U << info->level) - 1) & info->levels;
}

static enum pmk_drv_fault check_request(const struct pmk_drv_cpu *cpu,
					const struct pmk_drv_event *event)
{
	const struct pmk_drv_info *info = &cpu->info;
	unsigned int levels = levels_of(info, event);

	if (event->means > PMK_DRV_EXTENDED || event->period > MAX_PERIOD ||
	    event->code == PMK_EVENT_CHAIN)
		return PMK_DRV_BAD_ARGUMENT;
	if (!(levels & info->levels) || (pmk_drv_is_aarch32() && !pmk_has_filters(info->version) &&
					 ~levels & (PMK_DRV_EL0 | PMK_DRV_EL1)))
		return PMK_DRV_NO_SUCH_FILTER;
	if (event->period && !(cpu->options & PMK_DRV_INTERRUPT && cpu->ring.capacity))
		return PMK_DRV_CANNOT_SAMPLE;
	return PMK_DRV_NO_FAULT;
}

/* The highest counter, or aligned pair: singles then split no more pairs than they must. */
static int find_free(unsigned long available, int width)
{
	unsigned long bits = width == 2 ? 3 : 1;
	int counter = PMK_MAX_EVENT_COUNTERS - (2 * width - 1);

	while (counter >= 0 && (available >> counter & bits) != bits)
		counter -= width;
	return counter;
}

/* Set `counter` and `means_used`. `chains` is how many more events may take a pair unasked. */
static enum pmk_drv_fault choose_counter(const struct pmk_drv_cpu *cpu, struct pmk_drv_event *event,
					 unsigned long available, int *chains)
{
	unsigned int means = event->means;
	bool fixed = means != PMK_DRV_CHAINED, is_long = true;
	int counter;

	if (fixed && event->code == PMK_EVENT_CPU_CYCLES && available & CYCLE_BIT) {
		counter = PMK_CYCLE_COUNTER;
		is_long = cpu->features & LONG_CYCLES;
	} else if (fixed && event->code == PMK_EVENT_INST_RETIRED && available & INSTRUCTION_BIT) {
		counter = PMK_INSTRUCTION_COUNTER;
	} else {
		if (!pmk_drv_may_count(&cpu->info, event->code))
			return PMK_DRV_NO_SUCH_EVENT;
		if (means == PMK_DRV_BEST && cpu->features & CHAINING && (*chains)-- > 0)
			means = PMK_DRV_CHAINED;
		counter = find_free(available, means == PMK_DRV_CHAINED ? 2 : 1);
		is_long = cpu->features & LONG_EVENTS;
	}
	if ((means == PMK_DRV_LONG && !is_long) ||
	    (means == PMK_DRV_CHAINED && !(cpu->features & CHAINING)))
		return PMK_DRV_NO_SUCH_MEANS;
	if (counter < 0)
		return PMK_DRV_NO_FREE_COUNTER;
	event->counter = counter;
	event->means_used = means != PMK_DRV_BEST ? means
			    : is_long		  ? PMK_DRV_LONG
						  : PMK_DRV_EXTENDED;
	return PMK_DRV_NO_FAULT;
}

/* Work out now all that the fast paths would otherwise have to decide. */
static void prepare(const struct pmk_drv_cpu *cpu, struct pmk_drv_group *group,
		    struct pmk_drv_event *event)
{
	unsigned int counter = event->counter, needs = 0;
	unsigned long bit = 1UL << counter;

	event->type = pmk_filter_for_levels(levels_of(&cpu->info, event), cpu->info.levels);
	if (counter < PMK_CYCLE_COUNTER) {
		event->type |= event->code;
		needs = cpu->features & (LONG_EVENTS | SHORT_EVENTS);
	} else if (counter == PMK_CYCLE_COUNTER) {
		if (pmk_drv_is_aarch32() && !pmk_has_filters(cpu->info.version))
			event->type = NO_TYPE;
		needs = cpu->features & (LONG_CYCLES | SHORT_CYCLES);
	}
	/*
	 * On a counter that overflows at 64 bits, a 32-bit event is written with its upper half all
	 * ones, so that the carry out of bit 31 runs on to the overflow.
	 */
	event->write_mask = needs & (SHORT_EVENTS | SHORT_CYCLES) ? UINT32_MAX : UINT64_MAX;
	event->flag = bit;
	event->wrap_flag = 0;
	event->max_room = UINT64_MAX;
	event->home = pmk_drv_long_source(counter);
	if (event->means_used == PMK_DRV_CHAINED) {
		event->flag = bit << 1;
		event->home = pmk_drv_pair_source(counter);
		needs |= CHAINING;
	} else if (event->means_used == PMK_DRV_EXTENDED) {
		event->wrap_flag = bit;
		event->max_room = MAX_EXTENDED_ROOM;
		event->home = pmk_drv_counter_source(counter);
	}
	event->source = 0;
	event->offset = 0;
	event->due = event->period;
	event->status = cpu->prohibited & bit ? PMK_DRV_PROHIBITED : PMK_DRV_EXACT;

	group->needs |= needs;
	group->counters |= bit | event->flag;
	if (cpu->options & PMK_DRV_INTERRUPT)
		group->interrupts |= event->period ? event->flag : event->wrap_flag;
}

static enum pmk_drv_fault try_placing(const struct pmk_drv_cpu *cpu, struct pmk_drv_group *group,
				      unsigned long available, int chains)
{
	group->needs = 0;
	group->counters = 0;
	group->interrupts = 0;
	for_each_event(event, group) {
		enum pmk_drv_fault fault = check_request(cpu, event);

		if (!fault)
			fault = choose_counter(cpu, event, available & ~group->counters, &chains);
		if (fault)
			return fault;
		prepare(cpu, group, event);
	}
	return PMK_DRV_NO_FAULT;
}

enum pmk_drv_fault pmk_drv_place(const struct pmk_drv_cpu *cpu, struct pmk_drv_group *group,
				 unsigned long available)
{
	int chains = cpu->features & CHAINING ? cpu->info.event_counters / 2 : 0;
	enum pmk_drv_fault fault;

	do
		fault = try_placing(cpu, group, available, chains);
	while (fault == PMK_DRV_NO_FREE_COUNTER && chains-- > 0);
	return fault;
}
