/* SPDX-License-Identifier: MIT */
/* The figure that stands beside a count. */
#include "cli/rates.h"

#include "base/util.h"

#include <math.h>
#include <string.h>

static bool is_really(const struct pmk_value *value, const char *arm_name, const char *generic_name)
{
	for (size_t i = 0; i < value->core_type_count; i++) {
		const char *event = value->core_types[i]->event;

		if (event)
			return strcasecmp(event, arm_name) == 0 ||
			       strcasecmp(event, generic_name) == 0;
	}
	return false;
}

static bool is_cycles(const struct pmk_value *value)
{
	return is_really(value, "cpu_cycles", "cycles") ||
	       is_really(value, "cpu_cycles", "cpu-cycles");
}

static const char *modifiers_of(const struct pmk_value *value)
{
	const char *end = value->name + strlen(value->name);

	while (end > value->name && !strchr(":/", end[-1]))
		end--;
	return end > value->name ? end : "";
}

static const struct pmk_value *pick(const struct pmk_value *value, int share)
{
	return share < 0 ? value : value->core_types[share];
}

static bool is_measured(const struct pmk_value *value)
{
	return pmk_status_has_value(value->status) && value->running_ns;
}

/* Cycles that were counted at the same levels, on the same cores. */
static const struct pmk_value *matching_cycles(const struct pmk_scope *scope,
					       const struct pmk_value *instructions, int share)
{
	for (size_t i = 0; i < scope->event_count; i++) {
		const struct pmk_value *cycles = scope->events[i];
		bool matches = is_cycles(cycles) &&
			       cycles->core_type_count == instructions->core_type_count &&
			       strcasecmp(modifiers_of(cycles), modifiers_of(instructions)) == 0;

		for (size_t j = 0; matches && j < cycles->core_type_count; j++)
			matches = !cycles->core_types[j]->event ==
				  !instructions->core_types[j]->event;
		if (matches && is_measured(pick(cycles, share)) && pick(cycles, share)->count)
			return pick(cycles, share);
	}
	return NULL;
}

static struct cli_rate per_second(double per_ns)
{
	static const char *const units[] = { "/s", "K/s", "M/s", "G/s" };
	struct cli_rate rate = { .amount = per_ns * 1e9, .decimals = 1 };
	size_t unit = 0;

	for (; rate.amount >= 999.95 && unit + 1 < PMK_ARRAY_SIZE(units); unit++)
		rate.amount /= 1000;
	rate.unit = units[unit];
	return rate;
}

struct cli_rate cli_rate_of(const struct pmk_scope *scope, size_t event, int share)
{
	const struct pmk_value *whole = scope->events[event];
	const struct pmk_value *value = pick(whole, share);
	const struct pmk_value *cycles = NULL;
	double per_ns;

	if (!is_measured(value) || !value->raw)
		return (struct cli_rate){ 0 };
	/* The elapsed time itself keeps no CPU busy. */
	if (strcmp(value->unit, "ns") == 0 && scope->elapsed_ns &&
	    value->count != scope->elapsed_ns)
		return (struct cli_rate){ "CPUs busy",
					  (double)value->count / (double)scope->elapsed_ns, 2,
					  false };
	if (*value->unit || value->scale != 1)
		return (struct cli_rate){ 0 };
	/* Over its own running time, so that a gap in coverage does not bend the rate. */
	per_ns = (double)value->raw / (double)value->running_ns;
	if (is_cycles(whole))
		return (struct cli_rate){ "GHz", per_ns, 3, false };
	if (is_really(whole, "inst_retired", "instructions"))
		cycles = matching_cycles(scope, whole, share);
	if (!cycles)
		return per_second(per_ns);
	return (struct cli_rate){ "IPC", (double)value->count / (double)cycles->count, 2,
				  value->coverage < 1 || cycles->coverage < 1 };
}

double cli_variation(const uint64_t *runs, size_t run_count)
{
	double count = (double)run_count, mean = 0, squares = 0;

	if (run_count < 2)
		return -1;
	for (size_t i = 0; i < run_count; i++)
		mean += (double)runs[i] / count;
	for (size_t i = 0; i < run_count; i++)
		squares += ((double)runs[i] - mean) * ((double)runs[i] - mean);
	return mean > 0 ? 100 * sqrt(squares / (count - 1) / count) / mean : 0;
}
