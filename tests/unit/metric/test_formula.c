/* SPDX-License-Identifier: MIT */
/* Parsing and evaluating formulas. */
#include "unit.h"

#include "metric/formula.h"

#include <pmukit/pmukit.h>

#include <errno.h>
#include <math.h>
#include <string.h>

static struct pmk_formula formula;

static const char *lookup(const void *context, const char *name)
{
	(void)context;
	if (strcmp(name, "sum") == 0)
		return "a + b";
	return strcmp(name, "circle") == 0 ? "1 + circle" : NULL;
}

/* The inputs are 2, 3 and 5, in the order of their first use. */
static double value_of(const char *text)
{
	double value = NAN;

	assert_int_equal(pmk_formula_parse(&formula, text, lookup, NULL), 0);
	assert_int_equal(pmk_formula_evaluate(&formula, (double[]){ 2, 3, 5 }, &value), 0);
	return value;
}

static void assert_refused(const char *text, const char *message)
{
	assert_int_equal(pmk_formula_parse(&formula, text, lookup, NULL), -EINVAL);
	if (!strstr(pmk_error(), message))
		fail_msg("'%s' gave: %s", text, pmk_error());
}

UNIT_TEST(operators_bind_as_in_arithmetic)
{
	assert_true(value_of("a + b * c") == 17);
	assert_true(value_of("a - b - c") == -6);
	assert_true(value_of("30 / a / b") == 5);
	assert_true(value_of("-a * -(b + c) - -1") == 17);
	assert_true(value_of("max(a, min (b, c) + 1) * 2") == 8);
	assert_true(value_of(".5 + 1.25e2 + 2. + 25E-2") == 127.75);
	assert_true(value_of("sum * 10") == 50);
}

UNIT_TEST(an_input_is_listed_once_in_any_case)
{
	assert_true(value_of("Cycles * cycles + cycles:u") == 7);
	assert_int_equal(formula.input_count, 2);
	assert_string_equal(formula.inputs[1], "cycles:u");
}

UNIT_TEST(a_hyphen_is_a_minus_outside_of_known_names)
{
	assert_true(value_of("L1-dcache-load-misses-page-faults-cycles") == -6);
	assert_string_equal(formula.inputs[0], "L1-dcache-load-misses");
	assert_string_equal(formula.inputs[1], "page-faults");
	assert_true(value_of("my\\-event-1") == 1);
	assert_string_equal(formula.inputs[0], "my-event");
}

UNIT_TEST(mistakes_have_a_column)
{
	assert_refused("", "column 1: expected an event");
	assert_refused("a + * b", "column 5: expected an event");
	assert_refused("a b", "column 3: expected one of");
	assert_refused("(a + b", "column 7: expected ')'");
	assert_refused("a + b)", "column 6: ')' closes nothing");
	assert_refused("min(a)", "column 6: a comma");
	assert_refused("min(a, b, c)", "column 9: a comma");
	assert_refused("sqrt(a)", "column 1: the only functions");
	assert_refused("a * 1.2.3", "column 5: this is not a number");
	assert_refused("1e999", "column 1: this is not a number");
	assert_refused("2 * circle", "column 10: metrics name each other in a circle");
}

UNIT_TEST(limits_are_said)
{
	char text[1024] = "";

	memset(text, '(', 100);
	assert_refused(text, "nested more than 64 deep");
	memset(text, 'a', 100);
	assert_refused(text, "1 to 63 characters");
	for (size_t i = 0; i < 1001; i++)
		text[i] = i % 2 ? '+' : '1';
	assert_refused(text, "more than 256");
	assert_refused("a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q", "more than 16 events");
}

UNIT_TEST(a_zero_divisor_and_an_overflow_give_no_value)
{
	double value;

	assert_int_equal(pmk_formula_parse(&formula, "0 * (1 / (a - a))", NULL, NULL), 0);
	assert_int_equal(pmk_formula_evaluate(&formula, (double[]){ 7 }, &value), -EDOM);
	assert_int_equal(pmk_formula_parse(&formula, "1e200 * 1e200", NULL, NULL), 0);
	assert_int_equal(pmk_formula_evaluate(&formula, NULL, &value), -ERANGE);
}

UNIT_TEST(whatever_parses_has_one_more_operand_than_operators)
{
	static const char *const pieces[] = { "a", "2", "sum",	"+", "-", "/",
					      "(", ")", "min(", ",", " " };
	unsigned int accepted = 0;
	uint64_t seed = 3;

	for (int round = 0; round < 50000; round++) {
		char text[64] = "", *end = text;
		int depth = 0;

		for (uint64_t length = unit_random(&seed) % 9; length; length--)
			end = stpcpy(end, pieces[unit_random(&seed) % 11]);
		if (pmk_formula_parse(&formula, text, lookup, NULL))
			continue;
		accepted++;
		for (size_t i = 0; i < formula.step_count; i++) {
			depth += strchr("ci", formula.steps[i].operation) ? 1
				 : formula.steps[i].operation == 'n'	  ? 0
									  : -1;
			assert_true(depth > 0);
		}
		assert_int_equal(depth, 1);
	}
	assert_true(accepted > 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(operators_bind_as_in_arithmetic),
		cmocka_unit_test(an_input_is_listed_once_in_any_case),
		cmocka_unit_test(a_hyphen_is_a_minus_outside_of_known_names),
		cmocka_unit_test(mistakes_have_a_column),
		cmocka_unit_test(limits_are_said),
		cmocka_unit_test(a_zero_divisor_and_an_overflow_give_no_value),
		cmocka_unit_test(whatever_parses_has_one_more_operand_than_operators),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
