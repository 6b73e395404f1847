/* A point's windows, in the forms that the table of measures takes. */
#pragma once

#include "experiments/throughput/fields.h"
#include "measures/measure.h"

/* Whether load changes it. Memory and the load time are the variant's own. */
bool ilap_is_of_points(const ilap_measure *measure);
/* Whether it is a count over time, such as requests_per_second. */
bool ilap_is_a_rate(const ilap_measure *measure);
/* Items and tokens a second are over the time that passed, and not over the calls' own. */
ilap_measure ilap_under_load(const ilap_measure *measure);

/* The times of one kind in a window, each at least 1 ns. */
ilap_numbers ilap_times_in(ilap_arena *arena, const ilap_throughput *throughput,
                           const ilap_window *window, ilap_observed kind);
/* For the other kinds: the window's value is its `amount` over its `base`. */
typedef struct ilap_quotient {
    double amount, base;
} ilap_quotient;
ilap_quotient ilap_quotient_in(const ilap_window *window, ilap_observed kind);

/* Each round stands as a launch does in other experiments. */
ilap_observations *ilap_observe_point(ilap_arena *arena, const ilap_throughput *throughput,
                                      const ilap_load_point *point);

/* Whether its queue kept growing. */
bool ilap_is_overloaded(const ilap_throughput *throughput, const ilap_load_point *point);
/* The share of a request's time, but for its queue, that we were late by. */
double ilap_share_late(const ilap_load_point *point);
/* Whether our sending thread had no time to spare. */
bool ilap_is_client_busy(const ilap_load_point *point);
