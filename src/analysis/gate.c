/* SPDX-License-Identifier: MIT */
/* Reading and checking --fail-if. */
#include "analysis/gate.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

/* 102 is 2% above 100, however the division rounds. */
#define ROUNDING 1e-9

static int refuse(const char *text, size_t offset, const char *problem)
{
	return pmk_fail(EINVAL, "--fail-if '%s': column %zu: %s", text, offset + 1, problem);
}

int gate_parse(struct gate *gate, struct pmk_arena *arena, const char *text)
{
	char *name = pmk_arena_copy(arena, text), *sign = NULL, *number, *at;
	size_t length;

	/* The last one, since a region's name may hold any character. */
	for (char *each = name; *each; each++)
		if (*each == '<' || *each == '>')
			sign = each;
	if (!sign)
		return refuse(text, strlen(text), "expected a limit, as in 'instructions>2%'");
	*gate = (struct gate){ text, .is_upper_limit = *sign == '>',
			       .includes_limit = sign[1] == '=' };
	*sign = '\0';
	number = pmk_trim(sign + 1 + gate->includes_limit);
	length = strlen(number);
	if (!length || number[length - 1] != '%')
		return refuse(text, number - name + length,
			      "expected %: a limit is a relative change");
	number[length - 1] = '\0';
	if (!pmk_parse_double(pmk_trim(number), &gate->limit))
		return refuse(text, number - name, "expected a number, such as 0.5");
	if (!gate->is_upper_limit && gate->limit > 0)
		return refuse(text, number - name, "a fall is negative, as in 'ipc<-5%'");
	at = strchr(name, '@');
	if (at) {
		*at = '\0';
		gate->region = pmk_trim(at + 1);
	}
	gate->name = pmk_trim(name);
	return *gate->name ? 0 : refuse(text, 0, "expected an event or a metric");
}

static bool is_about(const struct gate *gate, const char *region, const struct quantity *quantity)
{
	size_t length = strlen(gate->name);
	bool in_scope = !region || !quantity->region
				? region == quantity->region
				: strcmp(region, "*") == 0 || strcmp(region, quantity->region) == 0;

	return in_scope && strncasecmp(quantity->name, gate->name, length) == 0 &&
	       (!quantity->name[length] || quantity->name[length] == ':');
}

static enum gate_outcome judge(const struct gate *gate, const struct change *change)
{
	double beyond = (change->percent - gate->limit) * (gate->is_upper_limit ? 1 : -1);

	if (beyond < (gate->includes_limit ? -ROUNDING : ROUNDING))
		return GATE_PASSED;
	return change->verdict == VERDICT_SAME && change->percent != 0 ? GATE_INCONCLUSIVE
								       : GATE_EXCEEDED;
}

static void check_quantity(struct gate *gate, struct comparison *comparison,
			   const struct quantity *quantity)
{
	struct pmk_arena *arena = &comparison->arena;
	const char *what =
		pmk_arena_printf(arena, "%s%s%s", quantity->name, quantity->region ? " in " : "",
				 quantity->region ? quantity->region : "");

	for (size_t i = 0; i < comparison->subject_count; i++) {
		const struct measurement *each = &quantity->measurements[i];
		const char *label = comparison->subjects[i].label, *explanation;
		enum gate_outcome outcome;

		if (each->verdict.status >= PMK_PARTIAL) {
			outcome = GATE_UNMEASURED;
			explanation = pmk_arena_printf(arena, "%s of '%s' is %s", what, label,
						       pmk_status_name(each->verdict.status));
		} else if (each->has_change) {
			outcome = judge(gate, &each->change);
			explanation =
				pmk_arena_printf(arena, "%s of '%s' changed by %+.2f%%%s", what,
						 label, each->change.percent,
						 outcome == GATE_INCONCLUSIVE
							 ? ", which is within the noise: add runs"
							 : "");
		} else {
			continue;
		}
		if (!gate->explanation || outcome > gate->outcome) {
			gate->outcome = outcome;
			gate->explanation = explanation;
		}
	}
}

void gate_check(struct gate *gate, struct comparison *comparison)
{
	/* A report of regions alone has no whole to hold to the limit. */
	bool has_whole = comparison->quantity_count && !comparison->quantities[0].region;
	const char *region = gate->region || has_whole ? gate->region : "*";

	for (size_t i = 0; i < comparison->quantity_count; i++)
		if (is_about(gate, region, &comparison->quantities[i]))
			check_quantity(gate, comparison, &comparison->quantities[i]);
	if (gate->explanation)
		return;
	gate->outcome = GATE_UNMEASURED;
	gate->explanation = pmk_arena_printf(&comparison->arena, "%s was not counted%s%s",
					     gate->name, gate->region ? " in a region named " : "",
					     gate->region ? gate->region : "");
}
