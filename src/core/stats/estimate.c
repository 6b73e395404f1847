#include "core/stats/estimate.h"

#include <math.h>

#include "core/stats/summary.h"

/* P(|T| <= t) at angle = atan(t / sqrt(freedom)). For whole degrees of freedom it is a finite
 * series in the angle's cosine. */
static double central_probability(double angle, size_t freedom) {
    double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double ilap_student_critical(double confidence, size_t freedom) {
    double low = 0, high = M_PI_2;
    for (int step = 0; step < 52; step++) {
        double middle = (low + high) / 2;
        *(central_probability(middle, freedom) < confidence ? &low : &high) = middle;
    }
    return sqrt((double)freedom) * tan((low + high) / 2);
}

double ilap_normal_critical(double confidence) {
    double low = 0, high = 10;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(erf(middle * M_SQRT1_2) < confidence ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

size_t ilap_poisson_quantile(double mean, double probability) {
    /* Beyond this many deviations there is nothing left to add. */
    double reach = 10 * sqrt(mean) + 10, below = 0;
    size_t count = (size_t)fmax(mean - reach, 0);
    for (; mean > 0 && (double)count < mean + reach; count++) {
        below += exp((double)count * log(mean) - mean - lgamma((double)count + 1));
        if (below >= probability) break;
    }
    return count;
}

ilap_estimate ilap_invert(ilap_estimate ratio) {
    return (ilap_estimate){1 / ratio.value, 1 / ratio.high, 1 / ratio.low};
}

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

ilap_estimate ilap_share_estimate(double share, double trials, double confidence) {
    double added = pow(ilap_normal_critical(confidence), 2) / trials,
           middle = (share + added / 2) / (1 + added),
           half = sqrt(added * share * (1 - share) + added * added / 4) / (1 + added);
    return (ilap_estimate){share, share > 0 ? middle - half : 0, share < 1 ? middle + half : 1};
}

ilap_estimate ilap_with_value(ilap_estimate estimate, double value) {
    if (!ilap_has_interval(estimate)) return (ilap_estimate){value, NAN, NAN};
    return (ilap_estimate){value, fmin(estimate.low, value), fmax(estimate.high, value)};
}

ilap_estimate ilap_estimate_exp(ilap_estimate logarithm) {
    if (!isfinite(exp(logarithm.high))) return (ilap_estimate){exp(logarithm.value), NAN, NAN};
    return (ilap_estimate){exp(logarithm.value), exp(logarithm.low), exp(logarithm.high)};
}

double ilap_level_for_each(double level, size_t count) { return 1 - (1 - level) / (double)count; }

double ilap_confidence_among(size_t variants) {
    return variants < 3 ? ILAP_CONFIDENCE : ilap_level_for_each(ILAP_CONFIDENCE, variants);
}

const char *const ilap_verdict_names[] = {"unclear", "same", "faster", "slower", NULL};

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
