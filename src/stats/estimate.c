#include "stats/estimate.h"

#include "stats/student.h"
#include "stats/summary.h"

#include <math.h>

bool ilap_has_interval(ilap_estimate estimate) {
    return isfinite(estimate.low) && isfinite(estimate.high);
}

ilap_estimate ilap_mean_estimate(const double *values, size_t count, double confidence) {
    double mean = count ? ilap_mean(values, count) : NAN;
    if (count < 2) return (ilap_estimate){mean, NAN, NAN};
    double half_width = ilap_student_critical(confidence, count - 1) * ilap_stddev(values, count) /
                        sqrt((double)count);
    return (ilap_estimate){mean, mean - half_width, mean + half_width};
}

ilap_estimate ilap_difference_estimate(const double *a, size_t a_count, const double *b,
                                       size_t b_count, double confidence) {
    double value = a_count && b_count ? ilap_mean(a, a_count) - ilap_mean(b, b_count) : NAN;
    if (a_count < 2 || b_count < 2) return (ilap_estimate){value, NAN, NAN};
    double a_part = pow(ilap_stddev(a, a_count), 2) / (double)a_count,
           b_part = pow(ilap_stddev(b, b_count), 2) / (double)b_count;
    double freedom = pow(a_part + b_part, 2) / (a_part * a_part / (double)(a_count - 1) +
                                                b_part * b_part / (double)(b_count - 1));
    /* Rounding the degrees of freedom down can only widen it. */
    double half =
        sqrt(a_part + b_part) * ilap_student_critical(confidence, (size_t)fmax(freedom + 1e-9, 1));
    return (ilap_estimate){value, value - half, value + half};
}

ilap_estimate ilap_around(ilap_estimate estimate, double value) {
    if (!ilap_has_interval(estimate)) return (ilap_estimate){value, NAN, NAN};
    return (ilap_estimate){value, fmin(estimate.low, value), fmax(estimate.high, value)};
}

ilap_estimate ilap_estimate_exp(ilap_estimate logarithm) {
    return (ilap_estimate){exp(logarithm.value), exp(logarithm.low), exp(logarithm.high)};
}

double ilap_confidence_among(size_t variants) {
    return variants < 3 ? ILAP_CONFIDENCE : 1 - (1 - ILAP_CONFIDENCE) / (double)variants;
}

const char *ilap_verdict_name(ilap_verdict verdict) {
    static const char *const names[] = {"unclear", "same", "faster", "slower"};
    return names[verdict];
}

/* Bounds are ratios either way, so that swapping the variants mirrors the verdict. */
static ilap_verdict direction(ilap_estimate speedup, double beyond) {
    if (speedup.low > 1 + beyond) return ILAP_FASTER;
    return speedup.high < 1 / (1 + beyond) ? ILAP_SLOWER : ILAP_UNCLEAR;
}

ilap_verdict ilap_judge(ilap_estimate speedup, double margin) {
    if (speedup.low >= 1 / (1 + margin) && speedup.high <= 1 + margin) return ILAP_SAME;
    return direction(speedup, margin / 2);
}

ilap_verdict ilap_judge_one_launch(ilap_estimate speedup, double margin) {
    return direction(speedup, ILAP_LAUNCH_SPREAD + margin / 2);
}
