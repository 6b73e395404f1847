/* The mean and the quantiles of all calls, with intervals that see the launches.
 *
 * Every call counts in the figure, however slow. But the calls of one launch share its luck, so the
 * interval comes from how much the launches disagree. docs/reference/method.md has the formulas. */
#pragma once

#include "core/stats/series.h"

/* Sorted values. Each counts by its weight, and those have a mean of 1 over a pool. */
typedef struct ilap_weighted {
    double *items, *weights; /* the second is NULL where all count alike */
    size_t count;
} ilap_weighted;

typedef struct ilap_pool {
    ILAP_LIST(ilap_weighted) groups; /* the values of each launch; some may be empty */
    ilap_weighted sorted;            /* all of them */
} ilap_pool;

/* Sorts the groups in place. The values must be positive. */
ilap_pool ilap_make_pool(ilap_arena *arena, ilap_series groups);
/* The same with a positive weight for each value, on any scale. */
ilap_pool ilap_make_weighted_pool(ilap_arena *arena, ilap_series groups, ilap_series weights);

/* With equal weights, that of ilap_quantile_of_sorted(). It takes at least one value. */
double ilap_weighted_quantile(const ilap_weighted *values, double probability);
double ilap_weighted_mean(const ilap_weighted *values);
/* It takes at least two. */
double ilap_weighted_stddev(const ilap_weighted *values);

/* These take pools with at least one value, and give no interval with fewer than two groups. In
 * `paired` pools, groups of equal index were measured together. */
ilap_estimate ilap_pool_mean(const ilap_pool *pool, double confidence);
ilap_estimate ilap_pool_mean_ratio(const ilap_pool *top, const ilap_pool *bottom, bool paired,
                                   double confidence);

/* The same for groups that each have one value, such as a rate, which may be 0. There is no ratio
 * where either side is 0. */
ilap_estimate ilap_pool_level(const ilap_pool *pool, double confidence);
ilap_estimate ilap_pool_level_ratio(const ilap_pool *top, const ilap_pool *bottom, bool paired,
                                    double confidence);

/* With too few values to bound it on the outer side, that bound is 0 or infinite. */
ilap_estimate ilap_pool_quantile(const ilap_pool *pool, double probability, double confidence);
ilap_estimate ilap_pool_quantile_ratio(const ilap_pool *top, const ilap_pool *bottom,
                                       double probability, bool paired, double confidence);
