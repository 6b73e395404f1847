/* When to stop launching. The rule looks at an interval's width, never at whether it clears 1. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Fewer launches say too little about their spread to stop on. */
enum { ILAP_FEWEST_LAUNCHES = 6 };

#define ILAP_DEFAULT_PRECISION 0.01

typedef struct ilap_precision_goal {
    double precision; /* the half-width to stop at, as a fraction */
    double confidence;
    bool relax_for_large; /* a large difference needs less: a tenth of its own size */
} ilap_precision_goal;

/* Stopping at a narrow interval favours runs whose spread came out small by luck: a plain 95%
 * interval then covers as little as 93%. This is the level at which to draw it instead. */
double ilap_level_after_stopping(double confidence);

/* `logs` has one number for each launch so far. */
bool ilap_goal_met(const ilap_precision_goal *goal, const double *logs, size_t count);
