#include "core/stats/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void ilap_sort(double *values, size_t count) { qsort(values, count, sizeof *values, compare); }

double ilap_quantile_of_sorted(const double *sorted, size_t count, double probability) {
    double position = probability * (double)(count - 1);
    size_t below = (size_t)position;
    if (below + 1 >= count) return sorted[count - 1];
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

double ilap_median(const double *values, size_t count) {
    ilap_arena arena = {0};
    double *sorted = memcpy(ILAP_NEW(&arena, double, count), values, count * sizeof *values);
    ilap_sort(sorted, count);
    double median = ilap_quantile_of_sorted(sorted, count, 0.5);
    ilap_arena_free(&arena);
    return median;
}

double ilap_mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += values[i];
    return sum / (double)count;
}

double ilap_stddev(const double *values, size_t count) {
    if (count < 2) return 0;
    double mean = ilap_mean(values, count), squares = 0;
    for (size_t i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
    return sqrt(squares / (double)(count - 1));
}

size_t ilap_count_for_quantile(double probability) {
    return (size_t)ceil(log(0.05) / log(probability));
}

bool ilap_supports_quantile(size_t count, double probability) {
    return count >= ilap_count_for_quantile(probability);
}

typedef struct {
    double size;
    size_t index;
} ranked;

static int by_size(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    if (a->size != b->size) return a->size > b->size ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

size_t *ilap_rank(ilap_arena *arena, const double *first, size_t stride, size_t count) {
    ranked *all = ILAP_NEW(arena, ranked, count);
    size_t *order = ILAP_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        all[i] = (ranked){fabs(first[i * stride / sizeof *first]), i};
    qsort(all, count, sizeof *all, by_size);
    for (size_t i = 0; i < count; i++) order[i] = all[i].index;
    return order;
}

double ilap_robust_stddev(const double *values, size_t count) {
    ilap_arena arena = {0};
    double median = ilap_median(values, count), *distances = ILAP_NEW(&arena, double, count);
    for (size_t i = 0; i < count; i++) distances[i] = fabs(values[i] - median);
    double stddev = ILAP_MAD_TO_STDDEV * ilap_median(distances, count);
    ilap_arena_free(&arena);
    return stddev;
}
