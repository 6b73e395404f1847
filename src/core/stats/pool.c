#include "core/stats/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/stats/summary.h"

/* How far an interval reaches from its value, in logarithms. */
typedef struct {
    double down, up;
} reach;

static ilap_estimate reaching(double value, reach r) {
    return (ilap_estimate){value, value * exp(-r.down), value * exp(r.up)};
}

ilap_pool ilap_make_pool(ilap_arena *arena, ilap_series groups) {
    size_t total = 0;
    ILAP_EACH (group, &groups) total += group->count;
    ilap_pool pool = {.sorted.items = ILAP_NEW(arena, double, total)};
    ILAP_EACH (group, &groups) {
        ILAP_PUSH(arena, &pool.groups, {group->items, NULL, group->count});
        if (!group->count) continue;
        ilap_sort(group->items, group->count);
        memcpy(pool.sorted.items + pool.sorted.count, group->items, group->count * sizeof(double));
        pool.sorted.count += group->count;
    }
    ilap_sort(pool.sorted.items, total);
    return pool;
}

typedef struct {
    double value, weight;
} weighed;

static int by_value(const void *left, const void *right) {
    const weighed *a = left, *b = right;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->weight > b->weight) - (a->weight < b->weight);
}

static ilap_weighted sort_weighed(ilap_arena *arena, weighed *all, size_t count) {
    ilap_weighted sorted = {ILAP_NEW(arena, double, count), ILAP_NEW(arena, double, count), count};
    qsort(all, count, sizeof *all, by_value);
    for (size_t i = 0; i < count; i++)
        sorted.items[i] = all[i].value, sorted.weights[i] = all[i].weight;
    return sorted;
}

ilap_pool ilap_make_weighted_pool(ilap_arena *arena, ilap_series groups, ilap_series weights) {
    size_t count = 0, done = 0;
    double total = 0;
    ILAP_EACH (group, &weights)
        ILAP_EACH (weight, group) total += *weight, count++;
    weighed *all = ILAP_NEW(arena, weighed, count);
    ilap_pool pool = {0};
    ILAP_EACH (group, &groups) {
        const double *own = weights.items[ILAP_INDEX(group, &groups)].items;
        for (size_t i = 0; i < group->count; i++)
            all[done + i] = (weighed){group->items[i], own[i] / total * (double)count};
        ILAP_PUSH(arena, &pool.groups, sort_weighed(arena, all + done, group->count));
        done += group->count;
    }
    pool.sorted = sort_weighed(arena, all, count);
    return pool;
}

static double weight_at(const ilap_weighted *values, size_t index) {
    return values->weights ? values->weights[index] : 1;
}

static double weight_above(const ilap_weighted *values, double bound) {
    double weight = 0;
    for (size_t i = values->count; i > 0 && values->items[i - 1] > bound; i--)
        weight += weight_at(values, i - 1);
    return weight;
}

static double weight_of(const ilap_weighted *values) {
    return values->weights ? weight_above(values, -INFINITY) : (double)values->count;
}

/* Each value stands at the middle of its weight. */
double ilap_weighted_quantile(const ilap_weighted *values, double probability) {
    const double *items = values->items, *weights = values->weights;
    probability = fmin(fmax(probability, 0), 1);
    if (!weights) return ilap_quantile_of_sorted(items, values->count, probability);
    size_t last = values->count - 1;
    double left = probability * (weight_of(values) - (weights[0] + weights[last]) / 2);
    for (size_t i = 0; i < last && probability < 1; i++) {
        double step = (weights[i] + weights[i + 1]) / 2;
        if (left < step) return items[i] + (items[i + 1] - items[i]) * left / step;
        left -= step;
    }
    return items[last];
}

/* NULL unless the pool has values there. */
static const ilap_weighted *group_at(const ilap_pool *pool, size_t index) {
    return index < pool->groups.count && pool->groups.items[index].count
               ? &pool->groups.items[index]
               : NULL;
}

double ilap_weighted_mean(const ilap_weighted *values) {
    double sum = 0;
    if (!values->weights) return ilap_mean(values->items, values->count);
    for (size_t i = 0; i < values->count; i++) sum += values->items[i] * values->weights[i];
    return sum / weight_of(values);
}

double ilap_weighted_stddev(const ilap_weighted *values) {
    if (!values->weights) return ilap_stddev(values->items, values->count);
    double mean = ilap_weighted_mean(values), count = (double)values->count, squares = 0;
    for (size_t i = 0; i < values->count; i++)
        squares += values->weights[i] * pow(values->items[i] - mean, 2);
    return sqrt(squares / weight_of(values) * count / (count - 1));
}

/* Half the interval of a figure, from what each group adds to its error. NaN for a lone group. */
static double half_width(double squared_errors, size_t groups, double confidence) {
    if (groups < 2) return NAN;
    return ilap_student_critical(confidence, groups - 1) *
           sqrt(squared_errors * (double)groups / (double)(groups - 1));
}

/* By what share one group moves the pool's mean. */
static double pull_of(const ilap_pool *pool, double mean, size_t index) {
    const ilap_weighted *group = group_at(pool, index);
    return group ? (ilap_weighted_mean(group) / mean - 1) * weight_of(group) /
                       (double)pool->sorted.count
                 : 0;
}

/* Of the log of the mean; or with `bottom`, of the paired ratio, in which a launch that was slow
 * for both cancels. */
static double half_width_of_mean(const ilap_pool *top, const ilap_pool *bottom, double confidence) {
    double top_mean = ilap_weighted_mean(&top->sorted),
           bottom_mean = bottom ? ilap_weighted_mean(&bottom->sorted) : 1, squares = 0;
    size_t groups = 0;
    for (size_t i = 0; i < ILAP_MAX(top->groups.count, bottom ? bottom->groups.count : 0); i++) {
        squares +=
            pow(pull_of(top, top_mean, i) - (bottom ? pull_of(bottom, bottom_mean, i) : 0), 2);
        groups += group_at(top, i) && (!bottom || group_at(bottom, i));
    }
    return half_width(squares, groups, confidence);
}

/* A run that happened to miss a few rare, slow calls has a low mean and a small spread at once. So
 * the side that they would move allows for one more call like the slowest, and for its variance. */
static double with_unseen_call(double half, const ilap_pool *pool, double confidence) {
    const ilap_weighted *all = &pool->sorted;
    double mean = ilap_weighted_mean(all), share = 0;
    for (size_t i = 0; i < all->count; i++)
        share = fmax(share, (all->items[i] / mean - 1) * weight_at(all, i) / (double)all->count);
    return share + hypot(half, ilap_normal_critical(confidence) * share);
}

/* Slow launches are rare in the same way, so the top allows for one more like the slowest. */
ilap_estimate ilap_pool_mean(const ilap_pool *pool, double confidence) {
    double mean = ilap_weighted_mean(&pool->sorted),
           half = half_width_of_mean(pool, NULL, confidence), largest_pull = 0;
    for (size_t i = 0; i < pool->groups.count; i++)
        largest_pull = fmax(largest_pull, pull_of(pool, mean, i));
    return reaching(mean, (reach){half, largest_pull + with_unseen_call(half, pool, confidence)});
}

static double half_width_of_ratio(const ilap_pool *top, const ilap_pool *bottom, bool paired,
                                  double confidence) {
    return paired ? half_width_of_mean(top, bottom, confidence)
                  : hypot(half_width_of_mean(top, NULL, confidence),
                          half_width_of_mean(bottom, NULL, confidence));
}

ilap_estimate ilap_pool_level(const ilap_pool *pool, double confidence) {
    double mean = ilap_weighted_mean(&pool->sorted),
           half = mean > 0 ? half_width_of_mean(pool, NULL, confidence) : 0;
    return (ilap_estimate){mean, half > 1 ? 0 : mean * (1 - half), mean * (1 + half)};
}

ilap_estimate ilap_pool_level_ratio(const ilap_pool *top, const ilap_pool *bottom, bool paired,
                                    double confidence) {
    double ratio = ilap_weighted_mean(&top->sorted) / ilap_weighted_mean(&bottom->sorted);
    if (!(ratio > 0) || isinf(ratio)) return ILAP_NO_ESTIMATE;
    double half = half_width_of_ratio(top, bottom, paired, confidence);
    return reaching(ratio, (reach){half, half});
}

ilap_estimate ilap_pool_mean_ratio(const ilap_pool *top, const ilap_pool *bottom, bool paired,
                                   double confidence) {
    double half = half_width_of_ratio(top, bottom, paired, confidence);
    return reaching(ilap_weighted_mean(&top->sorted) / ilap_weighted_mean(&bottom->sorted),
                    (reach){with_unseen_call(half, bottom, confidence),
                            with_unseen_call(half, top, confidence)});
}

/* Woodruff's interval: how unsure the share of values below the quantile is, read back as values.
 * That share is at least as unsure as with independent calls, and more where the slow ones crowd
 * into a few launches. `part` scales that doubt. */
static reach reach_by_rank(const ilap_pool *pool, double probability, double confidence,
                           double part) {
    const ilap_weighted *all = &pool->sorted;
    double count = (double)all->count, value = ilap_weighted_quantile(all, probability),
           share_above = weight_above(all, value) / count, squares = 0;
    size_t groups = 0;
    ILAP_EACH (group, &pool->groups) {
        squares += pow((weight_above(group, value) - share_above * weight_of(group)) / count, 2);
        groups += group->count > 0;
    }
    if (groups < 2) return (reach){NAN, NAN};
    double variance = probability * (1 - probability),
           half = part * fmax(half_width(squares, groups, confidence),
                              ilap_normal_critical(confidence) * sqrt(variance / count));
    /* A count of rare calls errs further upwards than downwards, and is a whole number. */
    double skew = half * half / variance * (2 * probability - 1) / 6;
    half += 1 / count;
    return (reach){
        ilap_supports_quantile(all->count, 1 - probability)
            ? log(value / ilap_weighted_quantile(all, probability - half - fmax(skew, 0)))
            : INFINITY,
        ilap_supports_quantile(all->count, probability)
            ? log(ilap_weighted_quantile(all, probability + half - fmin(skew, 0)) / value)
            : INFINITY};
}

/* Half the interval of the mean of the launches' log medians; or with `bottom`, of their paired
 * ratios. */
static double half_width_of_medians(const ilap_pool *top, const ilap_pool *bottom,
                                    double confidence) {
    ilap_arena arena = {0};
    ilap_numbers logs = {0};
    for (size_t i = 0; i < top->groups.count; i++)
        if (group_at(top, i) && (!bottom || group_at(bottom, i)))
            ILAP_PUSH(&arena, &logs,
                      log(ilap_weighted_quantile(group_at(top, i), 0.5) /
                          (bottom ? ilap_weighted_quantile(group_at(bottom, i), 0.5) : 1)));
    ilap_estimate level = ilap_mean_estimate(logs.items, logs.count, confidence);
    ilap_arena_free(&arena);
    return level.high - level.value;
}

/* How many standard deviations from the middle this quantile of a normal distribution lies. */
static double deviations_at(double probability) {
    return ilap_normal_critical(fabs(2 * probability - 1));
}

/* Where launches differ more than their calls do, the tail is the slowest launch, and a few
 * launches do not include the slowest in a hundred. So the outer bound adds the errors of the
 * launches' mean and of their spread, which comes close to a normal distribution's tolerance limit.
 */
ilap_estimate ilap_pool_quantile(const ilap_pool *pool, double probability, double confidence) {
    double launches = 0;
    ILAP_EACH (group, &pool->groups) launches += group->count > 0;
    reach rank = reach_by_rank(pool, probability, confidence, 1);
    double inner = half_width_of_medians(pool, NULL, confidence),
           outer = inner * (1 + deviations_at(probability) * sqrt(launches / (launches - 1)));
    return reaching(ilap_weighted_quantile(&pool->sorted, probability),
                    (reach){hypot(rank.down, probability > 0.5 ? inner : outer),
                            hypot(rank.up, probability < 0.5 ? inner : outer)});
}

/* Independent errors add as squares. But a quantile jumps where calls are either quick or stalled,
 * and both sides may jump at once, so their plain sum counts too, with each at its share. */
ilap_estimate ilap_pool_quantile_ratio(const ilap_pool *top, const ilap_pool *bottom,
                                       double probability, bool paired, double confidence) {
    reach own = reach_by_rank(top, probability, confidence, 1),
          other = reach_by_rank(bottom, probability, confidence, 1),
          own_part = reach_by_rank(top, probability, confidence, M_SQRT1_2),
          other_part = reach_by_rank(bottom, probability, confidence, M_SQRT1_2);
    double launches = hypot(1, deviations_at(probability)) *
                      (paired ? half_width_of_medians(top, bottom, confidence)
                              : hypot(half_width_of_medians(top, NULL, confidence),
                                      half_width_of_medians(bottom, NULL, confidence)));
    double down = fmax(hypot(own.down, other.up), own_part.down + other_part.up),
           up = fmax(hypot(own.up, other.down), own_part.up + other_part.down);
    return reaching(ilap_weighted_quantile(&top->sorted, probability) /
                        ilap_weighted_quantile(&bottom->sorted, probability),
                    (reach){hypot(down, launches), hypot(up, launches)});
}
