/* Values with intervals, and what may be said of a ratio. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ILAP_CONFIDENCE 0.95

/* With too little data for an interval, `low` and `high` are NaN. */
typedef struct ilap_estimate {
    double value, low, high;
} ilap_estimate;

bool ilap_has_interval(ilap_estimate estimate);

/* The mean of independent values, with Student's interval. No values give NaN. */
ilap_estimate ilap_mean_estimate(const double *values, size_t count, double confidence);

/* The mean of `a` less that of `b`, for two independent sets, with Welch's interval. */
ilap_estimate ilap_difference_estimate(const double *a, size_t a_count, const double *b,
                                       size_t b_count, double confidence);

/* The interval with another value in it, widened if that falls outside. */
ilap_estimate ilap_around(ilap_estimate estimate, double value);

/* From logarithms back to times or ratios. */
ilap_estimate ilap_estimate_exp(ilap_estimate logarithm);

/* The level at which each comparison among this many variants is drawn, so that all of them hold
 * together with ILAP_CONFIDENCE (Bonferroni). From three variants on there is one for each against
 * the baseline, and one between the top two. */
double ilap_confidence_among(size_t variants);

typedef enum ilap_verdict { ILAP_UNCLEAR, ILAP_SAME, ILAP_FASTER, ILAP_SLOWER } ilap_verdict;

const char *ilap_verdict_name(ilap_verdict verdict);

/* `same` if the interval lies within the margin (a fraction); else `faster` or `slower` if it lies
 * wholly beyond half the margin. */
ilap_verdict ilap_judge(ilap_estimate speedup, double margin);

/* Two processes of one model differ by up to this much for their whole lives. */
#define ILAP_LAUNCH_SPREAD 0.10

/* For an interval from one launch, which cannot see that spread: it has to clear the spread, and is
 * never `same`. */
ilap_verdict ilap_judge_one_launch(ilap_estimate speedup, double margin);
