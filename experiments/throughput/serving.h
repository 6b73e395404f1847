/* One variant's worker, from its launch through its windows. A function that returns false has
 * recorded the variant's failure, or met Ctrl-C, and has closed the worker. */
#pragma once

#include "experiments/throughput/window.h"
#include "measuring/runner/runner.h"

typedef struct ilap_serving {
    ilap_runner *runner;
    ilap_contender *contender;
    ilap_throughput *found;
    ilap_numbers alone_ns; /* the mean of some calls alone, in each launch */
    bool is_remote;
    bool *met; /* for each call of its traffic, whether a window has had it */
} ilap_serving;

/* Loads it, warms it up, times a few calls alone, and opens its streams. */
bool ilap_launch_serving(ilap_serving *s, size_t position);

double ilap_typical_alone_ns(const ilap_serving *s);

/* A plan that has what follows from the variant, and no load yet. */
ilap_window_plan ilap_begin_window_plan(const ilap_serving *s);

/* Adds the window to its point, even if the variant then fails. */
bool ilap_measure_window(ilap_serving *s, ilap_window_plan *plan, size_t round);

/* Finds how many clients keep it busy, and its rate with those, in about that time. */
bool ilap_scout_saturation(ilap_serving *s, double allowed_ns, double *clients, double *rate_per_s);
