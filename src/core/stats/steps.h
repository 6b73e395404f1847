/* Lasting steps in a series of results, each of which was measured apart. The values are
 * logarithms, so a step is a ratio. docs/reference/method.md has the method. */
#pragma once

#include "core/base/arena.h"
#include "core/stats/estimate.h"

/* A level lasts for at least this many values. Fewer are a spike. */
enum { ILAP_SHORTEST_LEVEL = 3 };

typedef struct ilap_step_rules {
    double false_rate; /* the share of series with no step that may show one */
    double least_size;
} ilap_step_rules;

typedef struct ilap_step {
    size_t index;            /* of the first value of the new level */
    size_t earliest, latest; /* where else it may well be */
    ilap_estimate size;
    bool is_gradual; /* a slope fits as well; it may then stand for several levels in a row */
} ilap_step;

typedef struct ilap_steps {
    ILAP_LIST(ilap_step) steps;
    double *levels; /* one for each value */
    double noise;   /* the standard deviation about them, less spikes; NaN for one value */
    size_t freedom; /* of that */
} ilap_steps;

/* Takes at least one value. */
ilap_steps ilap_find_steps(ilap_arena *arena, const double *values, size_t count,
                           ilap_step_rules rules);

/* A new value less the level that these end on. Its interval allows for the noise of both. With one
 * earlier value there is none. */
ilap_estimate ilap_against_last_level(const double *values, size_t count, ilap_step_rules rules,
                                      double value, double confidence);
