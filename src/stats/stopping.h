/* When to stop launching. A run ends on its interval's width, never because that just cleared 1. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Fewer launches say too little about their spread to stop on. */
enum { ILAP_FEWEST_LAUNCHES = 6 };

/* A ratio this far from 1 is many times any spread between launches, and needs fewer. */
#define ILAP_PLAIN_DIFFERENCE 1.25

#define ILAP_DEFAULT_PRECISION 0.01

/* What a plain difference needs: a quarter of its size from four launches on; or, once the answer
 * is overdue, that from three launches and half of its size from four. */
typedef enum ilap_haste { ILAP_UNHURRIED, ILAP_BRISK, ILAP_OVERDUE } ilap_haste;

typedef struct ilap_precision_goal {
    double precision; /* the half-width to stop at, as a fraction */
    double confidence;
    bool relax_for_large; /* a large difference needs less: a tenth of its own size */
    ilap_haste haste;
    /* Where this is not 0, a result that is precise and yet unclear has its goal halved, once. */
    double margin;
    /* A speedup that a gate must tell it from; 0 for none. Nearness to it counts as nearness to 1.
     */
    double threshold;
} ilap_precision_goal;

/* Stopping at a narrow interval favours runs whose spread came out small by luck: a plain 95%
 * interval then covers as little as 93%. This is the level at which to draw it instead. */
double ilap_level_after_stopping(double confidence);

/* `logs` has one number for each launch so far. */
bool ilap_goal_met(const ilap_precision_goal *goal, const double *logs, size_t count);
