/* One score for each candidate, from heats that each held only some of them. Pure. */
#pragma once

#include "core/base/arena.h"

/* One launch of one candidate. */
typedef struct ilap_reading {
    size_t candidate, heat;
    double value; /* a logarithm; less is better */
} ilap_reading;
typedef ILAP_LIST(ilap_reading) ilap_readings;

typedef struct ilap_scores {
    double *values; /* as if read in the first heat; NaN for a candidate with no reading */
    size_t *looks;  /* its readings */
    double noise;   /* the standard deviation of one reading */
} ilap_scores;

/* A reading is its candidate's score plus its heat's level, since the machine's speed changes from
 * heat to heat. Both are fitted by least squares. The readings are in the order of their heats. */
ilap_scores ilap_fit_scores(ilap_arena *arena, const ilap_readings *readings, size_t candidates);

/* The standard error of the gap between two candidates that have been read. */
double ilap_error_of_gap(const ilap_scores *scores, size_t a, size_t b);
