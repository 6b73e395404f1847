#include "core/stats/series.h"

#include <math.h>

#include "core/stats/summary.h"

static size_t shared_rounds(const ilap_series *a, const ilap_series *b, size_t launch) {
    if (launch >= a->count || launch >= b->count) return 0;
    return ILAP_MIN(a->items[launch].count, b->items[launch].count);
}

size_t ilap_shared_launches(const ilap_series *a, const ilap_series *b) {
    size_t count = 0;
    for (size_t launch = 0; launch < a->count; launch++) count += shared_rounds(a, b, launch) > 0;
    return count;
}

static double log_ratio(double top, double bottom) { return log(top / bottom); }

static double difference(double top, double bottom) { return top - bottom; }

/* The independent units of compare(top, bottom), with 1 for the bottom when there is none. */
static ilap_numbers units_of(ilap_arena *arena, const ilap_series *top, const ilap_series *bottom,
                             double (*compare)(double, double)) {
    ilap_numbers launches = {0}, rounds = {0};
    for (size_t launch = 0; launch < top->count; launch++) {
        size_t count = shared_rounds(top, bottom ? bottom : top, launch);
        if (!count) continue;
        rounds.count = 0;
        for (size_t round = 0; round < count; round++) {
            double divisor = bottom ? bottom->items[launch].items[round] : 1;
            double unit = compare(top->items[launch].items[round], divisor);
            if (!isnan(unit)) ILAP_PUSH(arena, &rounds, unit);
        }
        if (rounds.count) ILAP_PUSH(arena, &launches, ilap_median(rounds.items, rounds.count));
    }
    return launches.count == 1 ? rounds : launches;
}

/* The blocks just before and after one met nearly the same machine as its own round's did, and a
 * drift cancels between them. On recordings, using them takes a third off the variance. */
ilap_numbers ilap_pair_log_ratios(ilap_arena *arena, const ilap_numbers *top,
                                  const ilap_numbers *bottom) {
    ilap_numbers ratios = {0};
    size_t rounds = ILAP_MIN(top->count, bottom->count);
    for (size_t round = 0; round < rounds; round++)
        for (size_t near = round - (round > 0); near <= round + 1 && near < rounds; near++) {
            double ratio = log_ratio(top->items[round], bottom->items[near]);
            if (!isnan(ratio)) ILAP_PUSH(arena, &ratios, ratio);
        }
    return ratios;
}

size_t ilap_count_pairs(const ilap_numbers *baseline, const ilap_numbers *variant) {
    ilap_arena arena = {0};
    size_t count = ilap_pair_log_ratios(&arena, baseline, variant).count;
    ilap_arena_free(&arena);
    return count;
}

ilap_estimate ilap_launch_log_speedup(const ilap_numbers *baseline, const ilap_numbers *variant) {
    ilap_arena arena = {0};
    ilap_numbers ratios = ilap_pair_log_ratios(&arena, baseline, variant);
    ilap_estimate number = ILAP_NO_ESTIMATE;
    if (ratios.count) {
        double median = ilap_median(ratios.items, ratios.count),
               rounds = ceil((double)ratios.count / ILAP_PAIRS_PER_ROUND),
               error = ilap_robust_stddev(ratios.items, ratios.count) / sqrt(rounds);
        number = (ilap_estimate){median, median - error, median + error};
    }
    ilap_arena_free(&arena);
    return number;
}

ilap_numbers ilap_log_speedups(ilap_arena *arena, const ilap_series *baseline,
                               const ilap_series *variant) {
    if (ilap_shared_launches(baseline, variant) == 1)
        return units_of(arena, baseline, variant, log_ratio);
    ilap_numbers launches = {0};
    for (size_t launch = 0; launch < baseline->count; launch++)
        if (shared_rounds(baseline, variant, launch))
            ILAP_PUSH(
                arena, &launches,
                ilap_launch_log_speedup(&baseline->items[launch], &variant->items[launch]).value);
    return launches;
}

ilap_numbers ilap_log_latencies(ilap_arena *arena, const ilap_series *series) {
    return units_of(arena, series, NULL, log_ratio);
}

ilap_estimate ilap_series_speedup(const ilap_series *baseline, const ilap_series *variant,
                                  double confidence) {
    ilap_arena arena = {0};
    ilap_numbers units = variant ? ilap_log_speedups(&arena, baseline, variant)
                                 : ilap_log_latencies(&arena, baseline);
    ilap_estimate logarithm = ilap_mean_estimate(units.items, units.count, confidence);
    ilap_arena_free(&arena);
    return ilap_estimate_exp(logarithm);
}

ilap_estimate ilap_series_ratio_apart(const ilap_series *top, const ilap_series *bottom,
                                      double confidence) {
    ilap_arena arena = {0};
    ilap_numbers a = ilap_log_latencies(&arena, top), b = ilap_log_latencies(&arena, bottom);
    ilap_estimate logarithm =
        ilap_difference_estimate(a.items, a.count, b.items, b.count, confidence);
    ilap_arena_free(&arena);
    return ilap_estimate_exp(logarithm);
}

ilap_estimate ilap_series_difference(const ilap_series *baseline, const ilap_series *variant,
                                     double confidence) {
    ilap_arena arena = {0};
    ilap_numbers units = units_of(&arena, variant, baseline, difference);
    ilap_estimate estimate = ilap_mean_estimate(units.items, units.count, confidence);
    ilap_arena_free(&arena);
    return estimate;
}

ilap_estimate ilap_series_latency(const ilap_series *series, double confidence) {
    return ilap_series_speedup(series, NULL, confidence);
}

ilap_estimate ilap_series_drift(const ilap_series *series, double confidence) {
    ilap_arena arena = {0};
    ilap_numbers units = {0};
    bool alone = ilap_shared_launches(series, series) == 1;
    ILAP_EACH (launch, series) {
        size_t third = (launch->count + 1) / 3;
        if (!third) continue;
        const double *early = launch->items, *late = early + launch->count - third;
        if (alone)
            for (size_t i = 0; i < third; i++) ILAP_PUSH(&arena, &units, log(late[i] / early[i]));
        else
            ILAP_PUSH(&arena, &units, log(ilap_median(late, third) / ilap_median(early, third)));
    }
    ilap_estimate logarithm = ilap_mean_estimate(units.items, units.count, confidence);
    ilap_arena_free(&arena);
    return ilap_estimate_exp(logarithm);
}
