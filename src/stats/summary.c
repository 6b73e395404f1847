#include "stats/summary.h"

#include "base/arena.h"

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

bool ilap_supports_quantile(size_t count, double probability) {
    return pow(probability, (double)count) <= 0.05;
}
