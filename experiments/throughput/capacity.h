/* The highest rate that holds every limit: which rates to try, and what they show. Pure. */
#pragma once

#include "experiments/throughput/fields.h"
#include "measures/asked.h"

/* Whether it is a bound on how requests are served, and so decides a capacity. */
bool ilap_is_service_limit(const ilap_limit *limit);

/* A request that fails is not served, so without a limit on errors a capacity has this one. */
#define ILAP_USUAL_ERRORS 0.01

/* Whether more than that share failed at any point. */
bool ilap_fails_often(const ilap_throughput *throughput);

/* The rate at which it completes requests when it is never idle; NaN if that was not measured. */
double ilap_saturation_per_s(const ilap_throughput *throughput);

/* That share of `saturation_per_s`, to two or three figures. */
double ilap_round_rate(double saturation_per_s, double share);

/* The rate for a search's next window. The rates are fixed shares of `saturation_per_s`, and none
 * is below `least_per_s` if that can be helped. Once the capacity lies between two neighbours,
 * `upper` chooses between them. */
double ilap_next_rate(const ilap_throughput *throughput, const ilap_limits *limits,
                      double saturation_per_s, double least_per_s, bool upper);

/* It is 0 where no rate holds the limits, and with no limits and few failures it is the rate at
 * saturation. */
ilap_estimate ilap_estimate_capacity(const ilap_throughput *throughput, const ilap_limits *limits,
                                     double confidence);

/* The capacity of `top` over that of `bottom`, which were measured in the same rounds. */
ilap_estimate ilap_compare_capacities(const ilap_throughput *top, const ilap_throughput *bottom,
                                      const ilap_limits *limits, double confidence);
