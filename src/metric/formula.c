/* SPDX-License-Identifier: MIT */
/* Formulas become postfix steps by the shunting-yard method, which needs no recursion. */
#include "metric/formula.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "catalog/aliases.h"
#include "catalog/words.h"
#include "metric/spelling.h"

#define MAX_PENDING 64
#define MAX_REFERENCES 8

#define DIGITS "0123456789"
#define NAME_START "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define NAME_REST NAME_START DIGITS "."

/* Brackets wait among the operators. A function's turns into its operator at the comma. */
enum bracket {
	PLAIN = '(',
	FIRST_OF_MIN = '<',
	FIRST_OF_MAX = '>',
	REFERENCE = '[',
};

struct parser {
	struct pmk_formula *formula;
	pmk_formula_lookup *lookup;
	const void *context;
	const char *text, *at;
	const char *resume[MAX_REFERENCES]; /* where each formula that names another goes on */
	size_t references;
	char pending[MAX_PENDING];
	size_t depth;
	bool wants_operand;
};

static int refuse(const struct parser *parser, const char *why)
{
	const char *at = parser->references ? parser->resume[0] - 1 : parser->at;

	return pmk_fail(-EINVAL, "column %td: %s%s", at - parser->text + 1, why,
			parser->references ? ", in the metric named here" : "");
}

static int emit(struct parser *parser, char operation, double operand)
{
	struct pmk_formula *formula = parser->formula;

	if (formula->step_count == PMK_FORMULA_STEPS)
		return refuse(parser, "more than 256 operands and operators");
	formula->steps[formula->step_count++] = (struct pmk_formula_step){ operation, operand };
	return 0;
}

static int push(struct parser *parser, char symbol)
{
	if (parser->depth == MAX_PENDING)
		return refuse(parser, "nested more than 64 deep");
	parser->pending[parser->depth++] = symbol;
	parser->wants_operand = true;
	return 0;
}

/* 0 for a bracket. */
static int precedence(char symbol)
{
	if (symbol == PMK_FORMULA_NEGATE)
		return 3;
	if (symbol == '*' || symbol == '/')
		return 2;
	return symbol == '+' || symbol == '-';
}

static int emit_pending(struct parser *parser, int least_precedence)
{
	int error = 0;

	while (!error && parser->depth &&
	       precedence(parser->pending[parser->depth - 1]) >= least_precedence)
		error = emit(parser, parser->pending[--parser->depth], 0);
	return error;
}

/* strtod() wants the decimal point of the host program's locale, so it is given none: "15e-1". */
static int read_number(struct parser *parser)
{
	const char *whole = parser->at, *fraction = whole + strspn(whole, DIGITS);
	int whole_digits = fraction - whole, fraction_digits;
	long exponent = 0;
	char digits[80], *end;

	fraction += *fraction == '.';
	fraction_digits = strspn(fraction, DIGITS);
	end = (char *)fraction + fraction_digits;
	if (pmk_lower(*end) == 'e' && end[1] && strchr(DIGITS "+-", end[1]))
		exponent = strtol(end + 1, &end, 10);
	if (whole_digits + fraction_digits == 0 || whole_digits + fraction_digits > 40 ||
	    exponent < -200 || exponent > 200 || strspn(end, NAME_REST))
		return refuse(parser, "this is not a number, or is too large");
	snprintf(digits, sizeof(digits), "%.*s%.*se%ld", whole_digits, whole, fraction_digits,
		 fraction, exponent - fraction_digits);
	parser->at = end;
	parser->wants_operand = false;
	return emit(parser, PMK_FORMULA_CONSTANT, strtod(digits, NULL));
}

static bool is_hyphenated_name(const char *text, size_t length)
{
	char name[PMK_FORMULA_NAME_SIZE];

	snprintf(name, sizeof(name), "%.*s", (int)length, text);
	return pmk_is_alias(name) || pmk_is_software_name(name);
}

static size_t name_length(const char *text)
{
	size_t length = strspn(text, NAME_REST);

	while (text[length] == '\\' && text[length + 1] == '-')
		length += 2 + strspn(text + length + 2, NAME_REST);
	for (size_t longer = length; text[longer] == '-' && longer < PMK_FORMULA_NAME_SIZE;) {
		longer += 1 + strspn(text + longer + 1, NAME_REST);
		if (is_hyphenated_name(text, longer))
			length = longer;
	}
	if (text[length] == ':' && strspn(text + length + 1, "ukhUKH"))
		length += 1 + strspn(text + length + 1, "ukhUKH");
	return length;
}

static int emit_input(struct parser *parser, const char name[PMK_FORMULA_NAME_SIZE])
{
	struct pmk_formula *formula = parser->formula;
	size_t index = 0;

	while (index < formula->input_count && !pmk_same_name(formula->inputs[index], name))
		index++;
	if (index == PMK_FORMULA_INPUTS)
		return refuse(parser, "more than 16 events");
	if (index == formula->input_count)
		memcpy(formula->inputs[formula->input_count++], name, PMK_FORMULA_NAME_SIZE);
	parser->wants_operand = false;
	return emit(parser, PMK_FORMULA_INPUT, index);
}

static int read_name(struct parser *parser)
{
	const char *start = parser->at + (*parser->at == '#'), *end = start + name_length(start);
	const char *next = end + strspn(end, " \t"), *other;
	char name[PMK_FORMULA_NAME_SIZE] = "";

	if (end == start || end - start >= PMK_FORMULA_NAME_SIZE)
		return refuse(parser, "a name has 1 to 63 characters");
	for (char *out = name; start < end; start++)
		if (*start != '\\')
			*out++ = *start;
	if (*next == '(') {
		if (!pmk_listed("min max", name))
			return refuse(parser, "the only functions are min and max");
		parser->at = next + 1;
		return push(parser, pmk_same_name(name, "min") ? FIRST_OF_MIN : FIRST_OF_MAX);
	}
	other = parser->lookup ? parser->lookup(parser->context, name) : NULL;
	parser->at = other ? other : end;
	if (!other)
		return emit_input(parser, name);
	if (parser->references == MAX_REFERENCES)
		return refuse(parser, "metrics name each other in a circle, or more than 8 deep");
	parser->resume[parser->references++] = end;
	return push(parser, REFERENCE);
}

static int read_operand(struct parser *parser)
{
	char next = *parser->at;

	if (next && strchr(DIGITS ".", next))
		return read_number(parser);
	if (next && strchr(NAME_START "#", next))
		return read_name(parser);
	if (next != '(' && next != '-')
		return refuse(parser, "expected an event, a number or '('");
	parser->at++;
	return push(parser, next == '(' ? PLAIN : PMK_FORMULA_NEGATE);
}

/* At a comma, a closing bracket or the end of a text. */
static int close_bracket(struct parser *parser)
{
	int error = emit_pending(parser, 1);
	char next = *parser->at, open = 0;

	if (error)
		return error;
	if (parser->depth)
		open = parser->pending[--parser->depth];
	if (!next) {
		if (open && open != REFERENCE)
			return refuse(parser, "expected ')'");
		parser->at = open ? parser->resume[--parser->references] : NULL;
		return 0;
	}
	if ((next == ',') != (open == FIRST_OF_MIN || open == FIRST_OF_MAX))
		return refuse(parser, "a comma goes between the two arguments of min or max");
	if (!open || open == REFERENCE)
		return refuse(parser, "')' closes nothing");
	parser->at++;
	if (next == ',')
		return push(parser, open == FIRST_OF_MIN ? PMK_FORMULA_MIN : PMK_FORMULA_MAX);
	return open == PLAIN ? 0 : emit(parser, open, 0);
}

static int read_operator(struct parser *parser)
{
	char next = *parser->at;
	int error;

	if (!next || next == ')' || next == ',')
		return close_bracket(parser);
	if (!strchr("+-*/", next))
		return refuse(parser, "expected one of + - * /");
	error = emit_pending(parser, precedence(next));
	parser->at++;
	return error ? error : push(parser, next);
}

int pmk_formula_parse(struct pmk_formula *formula, const char *text, pmk_formula_lookup *lookup,
		      const void *context)
{
	struct parser parser = {
		.formula = formula,
		.lookup = lookup,
		.context = context,
		.text = text,
		.at = text,
		.wants_operand = true,
	};
	int error = 0;

	formula->input_count = formula->step_count = 0;
	while (!error && parser.at) {
		parser.at += strspn(parser.at, " \t\r\n");
		error = parser.wants_operand ? read_operand(&parser) : read_operator(&parser);
	}
	return error;
}

static double apply(char operation, double left, double right)
{
	switch (operation) {
	case '+':
		return left + right;
	case '-':
		return left - right;
	case '*':
		return left * right;
	case '/':
		return left / right;
	case PMK_FORMULA_MIN:
		return left < right ? left : right;
	default:
		return left > right ? left : right;
	}
}

int pmk_formula_evaluate(const struct pmk_formula *formula, const double *inputs, double *value)
{
	double stack[PMK_FORMULA_STEPS + 1] = { 0 };
	size_t top = 0;

	for (size_t i = 0; i < formula->step_count; i++) {
		const struct pmk_formula_step *step = &formula->steps[i];

		if (step->operation == PMK_FORMULA_CONSTANT) {
			stack[++top] = step->operand;
		} else if (step->operation == PMK_FORMULA_INPUT) {
			stack[++top] = inputs[(size_t)step->operand];
		} else if (step->operation == PMK_FORMULA_NEGATE) {
			stack[top] = -stack[top];
		} else if (top > 1) {
			if (step->operation == '/' && stack[top] == 0)
				return -EDOM;
			stack[top - 1] = apply(step->operation, stack[top - 1], stack[top]);
			if (!isfinite(stack[--top]))
				return -ERANGE;
		}
	}
	*value = stack[top];
	return 0;
}
