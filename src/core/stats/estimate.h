/* Values with intervals, and what may be said of a ratio. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* The t for which P(|T| <= t) is `confidence`, in (0, 1), with at least one degree of freedom. */
double ilap_student_critical(double confidence, size_t freedom);
/* The same for a normal distribution. */
double ilap_normal_critical(double confidence);

/* The least count that a Poisson count of this mean is at or below, with that probability. */
size_t ilap_poisson_quantile(double mean, double probability);

#define ILAP_CONFIDENCE 0.95

/* With too little data for an interval, `low` and `high` are NaN. */
typedef struct ilap_estimate {
    double value, low, high;
} ilap_estimate;

#define ILAP_NO_ESTIMATE ((ilap_estimate){NAN, NAN, NAN})

bool ilap_has_interval(ilap_estimate estimate);
/* The ratio the other way up. */
ilap_estimate ilap_invert(ilap_estimate ratio);

/* The mean of independent values, with Student's interval. No values give NaN. */
ilap_estimate ilap_mean_estimate(const double *values, size_t count, double confidence);

/* The mean of `a` less that of `b`, for two independent sets, with Welch's interval. */
ilap_estimate ilap_difference_estimate(const double *a, size_t a_count, const double *b,
                                       size_t b_count, double confidence);

/* A share of independent trials, with Wilson's interval. */
ilap_estimate ilap_share_estimate(double share, double trials, double confidence);

/* The interval with another value in it, widened if that falls outside. */
ilap_estimate ilap_with_value(ilap_estimate estimate, double value);

/* From logarithms back to times or ratios. */
ilap_estimate ilap_estimate_exp(ilap_estimate logarithm);

/* The level at which each comparison among this many variants is drawn, so that all of them hold
 * together with ILAP_CONFIDENCE (Bonferroni). From three variants on there is one for each against
 * the baseline, and one between the top two. */
double ilap_confidence_among(size_t variants);

/* The level for each of several intervals, so that all hold together at `level` (Bonferroni). */
double ilap_level_for_each(double level, size_t count);

typedef enum ilap_verdict { ILAP_UNCLEAR, ILAP_SAME, ILAP_FASTER, ILAP_SLOWER } ilap_verdict;

extern const char *const ilap_verdict_names[];

/* `same` if the interval lies within the margin (a fraction); else `faster` or `slower` if it lies
 * wholly beyond half the margin. */
ilap_verdict ilap_judge(ilap_estimate speedup, double margin);

/* Two processes of one model differ by up to this much for their whole lives. */
#define ILAP_LAUNCH_SPREAD 0.10

/* For an interval from one launch, which cannot see that spread: it has to clear the spread, and is
 * never `same`. */
ilap_verdict ilap_judge_one_launch(ilap_estimate speedup, double margin);
