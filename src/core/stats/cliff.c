#include "core/stats/cliff.h"

#include <math.h>
#include <string.h>

#include "core/stats/summary.h"

/* For one look. A run looks again after each round, which brings the whole to under 5%. */
#define FALSE_STEP_CHANCE 0.02

enum { NEAREST_TRIALS = 4 };

void ilap_curve_add(ilap_arena *arena, ilap_curve *curve, double pause_ns, double log_penalty) {
    size_t place = 0;
    while (place < curve->count && curve->items[place].pause_ns < pause_ns) place++;
    if (place == curve->count || curve->items[place].pause_ns != pause_ns) {
        ILAP_PUSH(arena, curve, {0});
        memmove(curve->items + place + 1, curve->items + place,
                (curve->count - 1 - place) * sizeof *curve->items);
        curve->items[place] = (ilap_curve_point){.pause_ns = pause_ns};
    }
    ILAP_PUSH(arena, &curve->items[place].log_penalties, log_penalty);
}

double ilap_point_level(const ilap_curve_point *point) {
    return ilap_median(point->log_penalties.items, point->log_penalties.count);
}

/* Mann and Whitney's test, one-sided, in its normal form. That errs on the safe side in the tail.
 */
static double chance_of_such_a_rise(const double *values, size_t before, size_t count) {
    ilap_arena arena = {0};
    double *sorted = memcpy(ILAP_NEW(&arena, double, count), values, count * sizeof *values),
           wins = 0;
    ilap_sort(sorted, before);
    ilap_sort(sorted + before, count - before);
    for (size_t i = before, below = 0, not_above = 0; i < count; i++) {
        while (below < before && sorted[below] < sorted[i]) below++;
        while (not_above < before && sorted[not_above] <= sorted[i]) not_above++;
        wins += (double)(below + not_above) / 2;
    }
    ilap_arena_free(&arena);
    double pairs = (double)before * (double)(count - before);
    return erfc((wins - 0.5 - pairs / 2) / sqrt(pairs * (double)(count + 1) / 12) / M_SQRT2) / 2;
}

/* The spread of one trial, from differences between trials at one pause, which stalls hardly move.
 */
static double noise_of(ilap_arena *arena, const ilap_curve *curve) {
    ilap_numbers gaps = {0};
    ILAP_EACH (point, curve)
        for (size_t i = 1; i < point->log_penalties.count; i++)
            ILAP_PUSH(arena, &gaps,
                      fabs(point->log_penalties.items[i] - point->log_penalties.items[i - 1]));
    return gaps.count ? ilap_median(gaps.items, gaps.count) * ILAP_MAD_TO_STDDEV / M_SQRT2
                      : INFINITY;
}

/* On a slope, the trials before any place do rank below those after it, and noise supplies a jump.
 * So the rise must also stand out among the nearest few trials on each side. */
static bool stands_out(const ilap_curve *curve, size_t step, const double *values, size_t before,
                       double noise) {
    size_t left = 0, right = 0;
    for (size_t i = step; i-- > 0 && left < NEAREST_TRIALS;)
        left += curve->items[i].log_penalties.count;
    for (size_t i = step; i < curve->count && right < NEAREST_TRIALS; i++)
        right += curve->items[i].log_penalties.count;
    double rise = ilap_median(values + before, right) - ilap_median(values + before - left, left);
    return rise - 3 * ILAP_MEDIAN_ERROR * noise * sqrt(1 / (double)left + 1 / (double)right) >=
           log(ILAP_SMALLEST_STEP) / 2;
}

/* Three trials a side are too few for ranks; but not when each side is tight and the two are far
 * apart. */
static bool is_unmistakable(const double *values, size_t before, size_t count) {
    double least[2] = {INFINITY, INFINITY}, most[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        least[i >= before] = fmin(least[i >= before], values[i]);
        most[i >= before] = fmax(most[i >= before], values[i]);
    }
    return ILAP_MIN(before, count - before) >= 3 &&
           least[1] - most[0] >= 3 * fmax(most[0] - least[0], most[1] - least[1]);
}

size_t ilap_find_step(const ilap_curve *curve) {
    ilap_arena arena = {0};
    ilap_numbers all = {0};
    ILAP_EACH (point, curve)
        ILAP_EACH (value, &point->log_penalties) ILAP_PUSH(&arena, &all, *value);
    size_t found = 0, before = 0;
    double largest = log(ILAP_SMALLEST_STEP), noise = noise_of(&arena, curve);
    for (size_t i = 1; i < curve->count; i++) {
        before += curve->items[i - 1].log_penalties.count;
        double rise = ilap_point_level(&curve->items[i]) - ilap_point_level(&curve->items[i - 1]);
        if (!all.items || rise < largest || !stands_out(curve, i, all.items, before, noise))
            continue;
        /* The lesser of the two, so that stalls at one pause do not pass for a step. */
        rise = fmin(rise, ilap_median(all.items + before, all.count - before) -
                              ilap_median(all.items, before));
        bool is_real = chance_of_such_a_rise(all.items, before, all.count) <=
                           FALSE_STEP_CHANCE / (double)(curve->count - 1) ||
                       is_unmistakable(all.items, before, all.count);
        if (rise < largest || !is_real) continue;
        largest = rise;
        found = i;
    }
    ilap_arena_free(&arena);
    return found;
}

double ilap_next_bisection_ns(double low_ns, double high_ns) {
    double resolution_ns = fmax(fmin(high_ns / 10, fmax(1e8, high_ns / 50)), 1e6);
    if (high_ns - low_ns <= resolution_ns) return 0;
    double unit_ns = pow(10, floor(log10(resolution_ns) + 1e-9)),
           middle_ns = (low_ns + high_ns) / 2;
    double rounded_ns = round(middle_ns / unit_ns) * unit_ns;
    return rounded_ns > low_ns && rounded_ns < high_ns ? rounded_ns : round(middle_ns);
}
