#include "measures/estimators.h"

#include <math.h>

#include "core/base/units.h"
#include "core/stats/summary.h"
#include "measures/requests.h"

/* What exp(log(x)) may lose, which must not round a whole bound outwards. */
#define ROUNDING_ERROR 1e-13

static ilap_estimate plain(double value) { return (ilap_estimate){value, NAN, NAN}; }

static ilap_estimate median_within(const ilap_weighted *sorted, ilap_estimate typical) {
    typical = ilap_with_value(typical, ilap_weighted_quantile(sorted, 0.5));
    return (ilap_estimate){typical.value, floor(typical.low * (1 + ROUNDING_ERROR)),
                           ceil(typical.high * (1 - ROUNDING_ERROR))};
}

/* Over requests, it is also unsure which of them is in the middle. */
static ilap_estimate estimate_median(const ilap_question *q) {
    const ilap_evidence *own = q->own;
    ilap_estimate typical = own->has_requests ? ilap_pool_quantile(&own->pool, 0.5, q->level)
                                              : ilap_series_latency(&own->series, q->level);
    return median_within(&own->pool.sorted, isinf(typical.high) ? plain(typical.value) : typical);
}

static ilap_estimate compare_paired_medians(const ilap_question *q) {
    ilap_arena arena = {0};
    ilap_pairing pairing = ilap_pair_evidence(&arena, q->baseline, q->own);
    ilap_estimate speedup = ilap_series_speedup(&pairing.baseline, &pairing.variant, q->level);
    ilap_arena_free(&arena);
    return ilap_invert(speedup);
}

static ilap_estimate compare_medians(const ilap_question *q) {
    if (q->paired) return compare_paired_medians(q);
    ilap_arena arena = {0};
    ilap_series own = q->own->series, theirs = q->baseline->series;
    bool is_by_request =
        q->has_same_work && q->own->has_requests &&
        ilap_scale_by_request(&arena, q->baseline->source, &theirs, q->own->source, &own);
    ilap_estimate ratio = ilap_series_ratio_apart(&own, &theirs, q->level);
    ilap_arena_free(&arena);
    return is_by_request
               ? ratio
               : ilap_with_value(ratio, ilap_weighted_quantile(&q->own->pool.sorted, 0.5) /
                                            ilap_weighted_quantile(&q->baseline->pool.sorted, 0.5));
}

static ilap_estimate estimate_whole_median(const ilap_question *q) {
    ilap_estimate median = estimate_median(q);
    return ilap_with_value(median, round(median.value));
}

/* As for any lone launch, the interval then leaves out the spread between launches. */
static ilap_estimate exact_if_alone(ilap_estimate estimate) {
    return ilap_has_interval(estimate)
               ? estimate
               : (ilap_estimate){estimate.value, estimate.value, estimate.value};
}

static ilap_estimate estimate_size(const ilap_question *q) {
    return exact_if_alone(estimate_whole_median(q));
}

static ilap_estimate compare_sizes(const ilap_question *q) {
    return exact_if_alone(compare_medians(q));
}

static ilap_estimate estimate_mean(const ilap_question *q) {
    return ilap_pool_mean(&q->own->pool, q->level);
}

/* The stretches of a lone launch do not line up with another variant's launches. */
static bool has_paired_groups(const ilap_question *q) {
    return q->paired && (q->own->launches == 1) == (q->baseline->launches == 1);
}

static ilap_estimate compare_means(const ilap_question *q) {
    return ilap_pool_mean_ratio(&q->own->pool, &q->baseline->pool, has_paired_groups(q), q->level);
}

static ilap_estimate estimate_quantile(const ilap_question *q) {
    return ilap_pool_quantile(&q->own->pool, q->probability, q->level);
}

static ilap_estimate compare_quantiles(const ilap_question *q) {
    return ilap_pool_quantile_ratio(&q->own->pool, &q->baseline->pool, q->probability,
                                    has_paired_groups(q), q->level);
}

static ilap_estimate scaled(ilap_estimate estimate, double factor) {
    return (ilap_estimate){estimate.value * factor, estimate.low * factor, estimate.high * factor};
}

static ilap_estimate estimate_rate(const ilap_question *q) {
    return scaled(ilap_invert(estimate_mean(q)), ILAP_S);
}

static ilap_estimate compare_rates(const ilap_question *q) { return ilap_invert(compare_means(q)); }

static ilap_estimate estimate_token_rate(const ilap_question *q) {
    if (q->own->is_per_token) return estimate_rate(q);
    ilap_estimate call_ns = estimate_median(q);
    double scale = q->own->tokens > 0 ? q->own->tokens * ILAP_S : NAN;
    return call_ns.low > 0
               ? (ilap_estimate){scale / call_ns.value, scale / call_ns.high, scale / call_ns.low}
               : plain(scale / call_ns.value);
}

static double tokens_in_a_value(const ilap_evidence *evidence) {
    return evidence->is_per_token ? 1 : evidence->tokens;
}

static ilap_estimate compare_token_rates(const ilap_question *q) {
    if (q->own->has_requests != q->baseline->has_requests) return ILAP_NO_ESTIMATE;
    bool by_means = q->own->is_per_token || q->baseline->is_per_token;
    return scaled(ilap_invert((by_means ? compare_means : compare_medians)(q)),
                  tokens_in_a_value(q->own) / tokens_in_a_value(q->baseline));
}

static double stddev_of(const ilap_weighted *values) {
    return values->count > 1 ? ilap_weighted_stddev(values) : NAN;
}

static ilap_estimate estimate_stddev(const ilap_question *q) {
    return plain(stddev_of(&q->own->pool.sorted));
}

static ilap_estimate estimate_extreme(const ilap_question *q) {
    return plain(ilap_weighted_quantile(&q->own->pool.sorted, q->probability));
}

static ilap_estimate estimate_count(const ilap_question *q) {
    return plain((double)q->own->pool.sorted.count);
}

static ilap_estimate estimate_over_rounds(const ilap_question *q) {
    return ilap_pool_level(&q->own->pool, q->level);
}

static ilap_estimate compare_over_rounds(const ilap_question *q) {
    return ilap_pool_level_ratio(&q->own->pool, &q->baseline->pool, has_paired_groups(q), q->level);
}

/* Failures come in bursts, which the rounds show. Where they are too few for that, counting does.
 */
static ilap_estimate estimate_share(const ilap_question *q) {
    ilap_estimate rounds = estimate_over_rounds(q),
                  counted = ilap_share_estimate(rounds.value, q->own->trials, q->level);
    return (ilap_estimate){rounds.value, fmin(rounds.low, counted.low),
                           fmin(fmax(rounds.high, counted.high), 1)};
}

const ilap_statistic ilap_round_statistic = {estimate_over_rounds, compare_over_rounds};
const ilap_statistic ilap_share_statistic = {estimate_share, compare_over_rounds};
const ilap_statistic ilap_median_statistic = {estimate_median, compare_medians};
const ilap_statistic ilap_whole_median_statistic = {estimate_whole_median, compare_medians};
const ilap_statistic ilap_size_statistic = {estimate_size, compare_sizes};
const ilap_statistic ilap_mean_statistic = {estimate_mean, compare_means};
const ilap_statistic ilap_quantile_statistic = {estimate_quantile, compare_quantiles};
const ilap_statistic ilap_rate_statistic = {estimate_rate, compare_rates};
const ilap_statistic ilap_token_rate_statistic = {estimate_token_rate, compare_token_rates};
const ilap_statistic ilap_stddev_statistic = {estimate_stddev};
const ilap_statistic ilap_extreme_statistic = {estimate_extreme};
const ilap_statistic ilap_count_statistic = {estimate_count};

static double tail_of(const ilap_weighted *sorted, double probability) {
    return ilap_supports_quantile(sorted->count, probability)
               ? ilap_weighted_quantile(sorted, probability)
               : NAN;
}

ilap_times ilap_describe_times(ilap_numbers *times_ns, ilap_estimate typical) {
    if (times_ns->count) ilap_sort(times_ns->items, times_ns->count);
    return ilap_describe_sorted(&(ilap_weighted){times_ns->items, NULL, times_ns->count}, typical);
}

ilap_times ilap_describe_sorted(const ilap_weighted *sorted, ilap_estimate typical) {
    if (!sorted->count) return *(ilap_times *)ilap_clear(&ilap_times_form, &(ilap_times){0});
    return (ilap_times){median_within(sorted, typical),
                        ilap_weighted_mean(sorted),
                        stddev_of(sorted),
                        ilap_weighted_quantile(sorted, 0),
                        ilap_weighted_quantile(sorted, 1),
                        tail_of(sorted, 0.9),
                        tail_of(sorted, 0.99),
                        (double)sorted->count};
}
