/* Finding a step in the penalty that follows a pause. */
#pragma once

#include "core/stats/series.h"

typedef struct ilap_curve_point {
    double pause_ns;
    ilap_numbers log_penalties; /* one for each trial, and at least one */
} ilap_curve_point;

/* In rising order of pause. */
typedef ILAP_LIST(ilap_curve_point) ilap_curve;

/* A smaller rise is no step. */
#define ILAP_SMALLEST_STEP 1.25

void ilap_curve_add(ilap_arena *arena, ilap_curve *curve, double pause_ns, double log_penalty);
double ilap_point_level(const ilap_curve_point *point);

/* The index of the first point after the largest step, or 0 if there is none.
 *
 * A step is a rise between neighbours that stands out from their noise, and also holds between all
 * trials before it and all after, by a rank test corrected for the number of places tried. Ranks,
 * because a stall makes one trial many times slower at any pause. */
size_t ilap_find_step(const ilap_curve *curve);

/* A round pause near the middle of the two; 0 when they are near enough: within a tenth of the
 * longer, and within 100 ms or a fiftieth. */
double ilap_next_bisection_ns(double low_ns, double high_ns);
