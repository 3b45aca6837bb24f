/* SPDX-License-Identifier: MIT */
/* Summaries of runs, and the change between two of them. */
#include "analysis/statistics.h"

#include <math.h>
#include <stdlib.h>

/* Beyond this many degrees of freedom t changes by less than 0.2%. */
#define MAX_DEGREES 1000

static int ascending(const void *a, const void *b)
{
	double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

static double quantile(const double *sorted, size_t count, double share)
{
	double position = share * (count - 1);
	size_t below = position;

	if (below + 1 == count)
		return sorted[below];
	return sorted[below] + (position - below) * (sorted[below + 1] - sorted[below]);
}

/* Tukey's outer fences. Counts often repeat exactly, so a run within 0.1% is never an outlier. */
static size_t count_outliers(const double *sorted, size_t count)
{
	double lower = quantile(sorted, count, 0.25), upper = quantile(sorted, count, 0.75);
	double reach = fmax(3 * (upper - lower), 0.001 * fabs(quantile(sorted, count, 0.5)));
	size_t outliers = 0;

	for (size_t i = 0; i < count; i++)
		outliers += sorted[i] < lower - reach || sorted[i] > upper + reach;
	return outliers;
}

struct summary summarize(double *values, size_t count)
{
	struct summary summary = { .runs = count };
	double squares = 0;

	qsort(values, count, sizeof(*values), ascending);
	/* Welford's method: equal values have exactly that mean, and no deviation. */
	for (size_t i = 0; i < count; i++) {
		double distance = values[i] - summary.mean;

		summary.mean += distance / (i + 1);
		squares += distance * (values[i] - summary.mean);
	}
	summary.deviation = count > 1 ? sqrt(squares / (count - 1)) : 0;
	summary.median = quantile(values, count, 0.5);
	summary.min = values[0];
	summary.max = values[count - 1];
	summary.outliers = count_outliers(values, count);
	return summary;
}

/* The mass between -t and t, where t = sqrt(degrees) * tan(angle): a finite series. */
static double student_mass(double angle, unsigned int degrees)
{
	double cosine = cos(angle), term = degrees % 2 ? cosine : 1, sum = 0;

	for (unsigned int power = degrees % 2; power + 2 <= degrees; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	return degrees % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_t(double confidence, unsigned int degrees)
{
	double low = 0, high = M_PI_2;

	for (int halvings = 0; halvings < 50; halvings++) {
		double middle = (low + high) / 2;

		if (student_mass(middle, degrees) < confidence)
			low = middle;
		else
			high = middle;
	}
	return sqrt(degrees) * tan(low);
}

static double variance_of_mean(const struct summary *summary)
{
	return summary->deviation * summary->deviation / summary->runs;
}

/* With the degrees of freedom of Welch and Satterthwaite. */
static double welch_t(const struct summary *before, const struct summary *after, double confidence)
{
	double first = variance_of_mean(before), second = variance_of_mean(after), degrees;

	if (first + second == 0)
		return 0;
	degrees = pow(first + second, 2) /
		  (first * first / (before->runs - 1) + second * second / (after->runs - 1));
	return student_t(confidence, fmin(degrees + 1e-9, MAX_DEGREES));
}

/*
 * Fieller's interval: the ratios r for which after - r * before passes the same test. So it holds
 * "no change" exactly when the test finds none. A baseline that may be zero leaves it unbounded.
 */
static void bound_change(struct change *change, const struct summary *before,
			 const struct summary *after, double t)
{
	double size = fabs(before->mean), ratio = after->mean / size;
	double first = t * t * variance_of_mean(before) / (size * size);
	double second = t * t * variance_of_mean(after) / (size * size);
	double shift, reach;

	change->has_interval = size != 0 && first < 1;
	if (!change->has_interval)
		return;
	shift = ratio * first / (1 - first);
	reach = sqrt(ratio * ratio * first + second * (1 - first)) / (1 - first);
	change->low = change->percent + 100 * (shift - reach);
	change->high = change->percent + 100 * (shift + reach);
}

struct change estimate_change(const struct summary *before, const struct summary *after,
			      double confidence)
{
	double difference = after->mean - before->mean, t;
	struct change change = { .percent =
					 difference ? 100 * difference / fabs(before->mean) : 0 };

	if (before->runs < 2 || after->runs < 2) {
		change.verdict = difference ? VERDICT_UNTESTED : VERDICT_SAME;
		return change;
	}
	t = welch_t(before, after, confidence);
	if (fabs(difference) > t * sqrt(variance_of_mean(before) + variance_of_mean(after)))
		change.verdict = difference > 0 ? VERDICT_MORE : VERDICT_LESS;
	bound_change(&change, before, after, t);
	return change;
}
