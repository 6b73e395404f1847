/* Which candidate to try next, for a search that may not have time for all. Pure.
 *
 * It is a Gaussian process: candidates are expected to score alike as far as their settings agree.
 */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

/* Where each candidate lies on each setting. Values that have an order lie from 0 to 1, and others
 * at least this far apart. */
#define ILAP_FAR_APART 100.0
typedef struct ilap_places {
    size_t candidates, axes;
    double *at;      /* by candidate, and then by axis */
    double *guesses; /* of each one's score less the default's, before any is tried */
} ilap_places;

typedef struct ilap_guide {
    ilap_arena *arena;
    ilap_places places;
    double *variances; /* that are left, from 0 to 1 */
    bool *is_noted;
    /* The Cholesky factor of the covariances, a column for each candidate that was noted. */
    ILAP_LIST(struct {
        size_t candidate;
        double pivot;
        double *entries;
    }) columns;
} ilap_guide;

ilap_guide ilap_make_guide(ilap_arena *arena, ilap_places places);

/* For a candidate that is being tried. Safe to repeat. */
void ilap_note_trying(ilap_guide *guide, size_t candidate);

/* The one that may be best among the eligible, as far as the scores so far tell; SIZE_MAX for none.
 * A score is NaN where it is not known. */
size_t ilap_most_promising(const ilap_guide *guide, const double *scores, const bool *is_eligible);
