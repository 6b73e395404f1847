#include "experiments/tune/guide.h"

#include <math.h>
#include <stdint.h>

#include "core/stats/summary.h"

/* The correlation of two candidates that differ in one setting: at least this, and up to the second
 * where the two values are neighbours. */
#define LEAST_LIKENESS 0.55
#define MOST_LIKENESS 0.95
#define FADING 2.5
/* Of a reading, against the variance between candidates. */
#define NOISE_VARIANCE 0.02
/* A candidate's promise is its expected score, less this many standard deviations. */
#define OPTIMISM 1.5
/* Settings are expected to matter this much, however alike the first few were. */
#define LEAST_SPREAD 0.05

static double covariance(const ilap_places *places, size_t a, size_t b) {
    double product = 1;
    for (size_t axis = 0; axis < places->axes; axis++) {
        double apart =
            fabs(places->at[a * places->axes + axis] - places->at[b * places->axes + axis]);
        if (apart > 0)
            product *= LEAST_LIKENESS + (MOST_LIKENESS - LEAST_LIKENESS) * exp(-FADING * apart);
    }
    return product;
}

ilap_guide ilap_make_guide(ilap_arena *arena, ilap_places places) {
    ilap_guide guide = {arena, places, ILAP_NEW(arena, double, places.candidates),
                        ILAP_NEW(arena, bool, places.candidates)};
    for (size_t i = 0; i < places.candidates; i++) guide.variances[i] = 1;
    return guide;
}

void ilap_note_trying(ilap_guide *guide, size_t candidate) {
    if (guide->is_noted[candidate]) return;
    guide->is_noted[candidate] = true;
    size_t count = guide->places.candidates;
    double pivot = sqrt(guide->variances[candidate] + NOISE_VARIANCE),
           *entries = ILAP_NEW(guide->arena, double, count);
    for (size_t i = 0; i < count; i++) entries[i] = covariance(&guide->places, i, candidate);
    ILAP_EACH (column, &guide->columns)
        for (size_t i = 0; i < count; i++)
            entries[i] -= column->entries[i] * column->entries[candidate];
    for (size_t i = 0; i < count; i++) {
        entries[i] /= pivot;
        guide->variances[i] = fmax(guide->variances[i] - entries[i] * entries[i], 0);
    }
    ILAP_PUSH(guide->arena, &guide->columns, {candidate, pivot, entries});
}

size_t ilap_most_promising(const ilap_guide *guide, const double *scores, const bool *is_eligible) {
    ilap_arena arena = {0};
    size_t count = guide->places.candidates, known_count = 0, best = SIZE_MAX;
    double *known = ILAP_NEW(&arena, double, count), *expected = ILAP_NEW(&arena, double, count);
    for (size_t i = 0; i < count; i++)
        if (!isnan(scores[i])) known[known_count++] = scores[i] - guide->places.guesses[i];
    double middle = known_count ? ilap_mean(known, known_count) : 0,
           spread = fmax(known_count ? ilap_stddev(known, known_count) : 0, LEAST_SPREAD),
           least = INFINITY;
    for (size_t i = 0; i < count; i++) expected[i] = guide->places.guesses[i];
    ILAP_EACH (column, &guide->columns) {
        double surprise =
            (scores[column->candidate] - middle - expected[column->candidate]) / column->pivot;
        for (size_t i = 0; !isnan(surprise) && i < count; i++)
            expected[i] += surprise * column->entries[i];
    }
    for (size_t i = 0; i < count; i++) {
        double promise = expected[i] - OPTIMISM * spread * sqrt(guide->variances[i]);
        if (is_eligible[i] && promise < least) best = i, least = promise;
    }
    ilap_arena_free(&arena);
    return best;
}
