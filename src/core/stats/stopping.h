/* When to stop launching. A run ends on its interval's width, never because that just cleared 1. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Fewer launches say too little about their spread to stop on. */
enum { ILAP_FEWEST_LAUNCHES = 6 };

/* A ratio this far from 1 is many times any spread between launches, and needs fewer. */
#define ILAP_PLAIN_DIFFERENCE 1.25

#define ILAP_DEFAULT_PRECISION 0.01

/* Whether a plain difference may end the run before it is precise. If so, it does from four
 * launches on, once the interval is within a quarter of its size. A run that is late needs that
 * from three launches on, or half of its size from four. */
typedef enum ilap_early_stop { ILAP_NEVER_EARLY, ILAP_EARLY, ILAP_EARLY_AND_LATE } ilap_early_stop;

typedef struct ilap_precision_goal {
    double precision; /* the half-width to stop at, as a fraction */
    double confidence;
    bool relax_for_large; /* a large difference needs less: a tenth of its own size */
    ilap_early_stop early_stop;
    /* Unless this is 0, a run that is precise but still unclear goes on to half the half-width. */
    double margin;
    /* The speedup at a gate's limit; 0 for none. A ratio near it needs as much precision as one
     * near 1. */
    double threshold;
} ilap_precision_goal;

/* Stopping at a narrow interval favours runs whose spread came out small by luck: a plain 95%
 * interval then covers as little as 93%. This is the level at which to draw it instead. */
double ilap_level_after_stopping(double confidence);

/* `logs` has one number for each launch so far. */
bool ilap_goal_met(const ilap_precision_goal *goal, const double *logs, size_t count);
