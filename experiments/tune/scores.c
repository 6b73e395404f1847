#include "experiments/tune/scores.h"

#include <math.h>

/* Until repeated readings show the noise, it is taken to be this. The guess counts as much as a few
 * degrees of freedom. */
#define USUAL_NOISE 0.04
#define WEIGHT_OF_USUAL 3
/* A first reading is a short one, and may have met something rare. */
#define ERROR_OF_FIRST_LOOK 0.04
enum { SWEEPS = 60 };

/* Each heat takes its level from the members that have a score by then. */
static void fit_in_order(const ilap_readings *readings, ilap_scores *scores, double *levels) {
    for (size_t first = 0, end = 0; first < readings->count; first = end) {
        const ilap_reading *all = readings->items;
        size_t heat = all[first].heat, known = 0;
        double sum = 0;
        for (; end < readings->count && all[end].heat == heat; end++) {
            if (!scores->looks[all[end].candidate]) continue;
            sum += all[end].value - scores->values[all[end].candidate];
            known++;
        }
        levels[heat] = known ? sum / (double)known : 0;
        for (const ilap_reading *own = all + first; own < all + end; own++) {
            size_t looks = ++scores->looks[own->candidate];
            double *score = &scores->values[own->candidate];
            *score += (own->value - levels[heat] - *score) / (double)looks;
        }
    }
}

/* A candidate with one reading says nothing of its heat's level. */
static void refit(const ilap_readings *readings, ilap_scores *scores, size_t candidates,
                  double *levels, size_t heats) {
    ilap_arena arena = {0};
    double *sums = ILAP_NEW(&arena, double, heats), *counts = ILAP_NEW(&arena, double, heats);
    ILAP_EACH (own, readings) {
        if (scores->looks[own->candidate] < 2) continue;
        sums[own->heat] += own->value - scores->values[own->candidate];
        counts[own->heat]++;
    }
    for (size_t heat = 0; heat < heats; heat++)
        if (counts[heat] > 0) levels[heat] = sums[heat] / counts[heat];
    for (size_t i = 0; i < candidates; i++) scores->values[i] = 0;
    ILAP_EACH (own, readings)
        scores->values[own->candidate] +=
            (own->value - levels[own->heat]) / (double)scores->looks[own->candidate];
    ilap_arena_free(&arena);
}

static double estimate_noise(const ilap_readings *readings, const ilap_scores *scores,
                             size_t candidates, const double *levels) {
    double squares = 0, freedom = (double)readings->count;
    ILAP_EACH (own, readings) {
        squares += pow(own->value - levels[own->heat] - scores->values[own->candidate], 2);
        freedom -= own > readings->items && own[-1].heat != own->heat;
    }
    for (size_t i = 0; i < candidates; i++) freedom -= scores->looks[i] > 0;
    return sqrt((squares + WEIGHT_OF_USUAL * USUAL_NOISE * USUAL_NOISE) /
                (fmax(freedom, 0) + WEIGHT_OF_USUAL));
}

ilap_scores ilap_fit_scores(ilap_arena *arena, const ilap_readings *readings, size_t candidates) {
    ilap_scores scores = {ILAP_NEW(arena, double, candidates), ILAP_NEW(arena, size_t, candidates)};
    size_t heats = readings->count ? readings->items[readings->count - 1].heat + 1 : 0;
    double *levels = ILAP_NEW(arena, double, heats);
    fit_in_order(readings, &scores, levels);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        refit(readings, &scores, candidates, levels, heats);
    scores.noise = estimate_noise(readings, &scores, candidates, levels);
    for (size_t i = 0; i < candidates; i++)
        if (!scores.looks[i]) scores.values[i] = NAN;
    return scores;
}

/* As if the two had met only in the heats of the one with fewer. */
double ilap_error_of_gap(const ilap_scores *scores, size_t a, size_t b) {
    double looks = (double)ILAP_MIN(scores->looks[a], scores->looks[b]);
    return hypot(scores->noise * sqrt(2 / looks), looks > 1 ? 0 : ERROR_OF_FIRST_LOOK);
}
