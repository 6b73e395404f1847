/* Descriptive statistics. Each takes at least one value. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/base/arena.h"

/* For normal noise: the standard deviation over the median absolute deviation, and the standard
 * error of a median over that of a mean. */
#define ILAP_MAD_TO_STDDEV 1.4826
#define ILAP_MEDIAN_ERROR 1.25

void ilap_sort(double *values, size_t count);
/* Interpolates linearly between order statistics, as NumPy does by default. */
double ilap_quantile_of_sorted(const double *sorted, size_t count, double probability);
double ilap_median(const double *values, size_t count);
double ilap_mean(const double *values, size_t count);
/* With count - 1 in the denominator; 0 for one value. */
double ilap_stddev(const double *values, size_t count);
/* The same for normal noise, but from the median absolute deviation, which outliers hardly move. */
double ilap_robust_stddev(const double *values, size_t count);

/* Whether the largest of `count` samples lies above the true quantile with 95% probability: 29
 * samples for p90, 299 for p99. With fewer, the figure says little about the tail. */
bool ilap_supports_quantile(size_t count, double probability);
/* The least such count, for a probability strictly between 0 and 1. */
size_t ilap_count_for_quantile(double probability);

/* The indexes of a list's items by the size of one member, the largest first. Ties keep their
 * order. */
#define ILAP_RANK(arena, list, member)                                                             \
    ilap_rank(arena, (list)->count ? &(list)->items->member : NULL, sizeof *(list)->items,         \
              (list)->count)
size_t *ilap_rank(ilap_arena *arena, const double *first, size_t stride, size_t count);
