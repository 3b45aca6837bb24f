/* SPDX-License-Identifier: MIT */
/*
 * Formulas: numbers, names, + - * /, parentheses, min(a, b) and max(a, b). A name is an event,
 * perhaps with a filter ("cycles:u"), or another formula. A hyphen is a minus sign, but for within
 * perf's names ("cache-misses") and after a backslash.
 */
#ifndef PMUKIT_METRIC_FORMULA_H
#define PMUKIT_METRIC_FORMULA_H

#include <stddef.h>

/* Arm's largest formula has 6 inputs and under 50 steps. */
#define PMK_FORMULA_INPUTS 16
#define PMK_FORMULA_STEPS 256
#define PMK_FORMULA_NAME_SIZE 64

struct pmk_formula {
	size_t input_count, step_count;
	char inputs[PMK_FORMULA_INPUTS][PMK_FORMULA_NAME_SIZE]; /* each once, as first written */
	struct pmk_formula_step {
		char operation; /* a character of "+-*" or '/', or enum pmk_formula_operation */
		double operand; /* a constant, or the index of an input */
	} steps[PMK_FORMULA_STEPS];
};

enum pmk_formula_operation {
	PMK_FORMULA_CONSTANT = 'c',
	PMK_FORMULA_INPUT = 'i',
	PMK_FORMULA_NEGATE = 'n',
	PMK_FORMULA_MIN = 'm',
	PMK_FORMULA_MAX = 'M',
};

/* The text of the formula that a name stands for, or NULL if the name is an input. */
typedef const char *pmk_formula_lookup(const void *context, const char *name);

/* Fails with -EINVAL and a message that starts "column N: ". The lookup may be NULL. */
int pmk_formula_parse(struct pmk_formula *formula, const char *text, pmk_formula_lookup *lookup,
		      const void *context);

/* Inputs are in the formula's order. Gives -EDOM for a zero divisor, -ERANGE for an overflow. */
int pmk_formula_evaluate(const struct pmk_formula *formula, const double *inputs, double *value);

#endif
