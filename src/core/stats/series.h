/* One variant's times, and the estimates made from them.
 *
 * Calls within a process are not independent, so the launch is the unit: each gives one number, and
 * the interval is over launches. With a single launch it is over that launch's rounds instead. */
#pragma once

#include "core/base/arena.h"
#include "core/stats/estimate.h"

typedef ILAP_LIST(double) ilap_numbers;

/* The median of each block, by launch and then by round. Equal indexes in two series of one run
 * were measured together. A launch in which a variant was not timed is empty. For a speedup, a
 * block may be NaN, to set it aside. */
typedef ILAP_LIST(ilap_numbers) ilap_series;

/* Launches in which both series have a block. */
size_t ilap_shared_launches(const ilap_series *a, const ilap_series *b);

/* In one launch, a block is paired with each of the other's that is at most a round away. */
enum { ILAP_PAIRS_PER_ROUND = 3 };
ilap_numbers ilap_pair_log_ratios(ilap_arena *arena, const ilap_numbers *top,
                                  const ilap_numbers *bottom);
size_t ilap_count_pairs(const ilap_numbers *baseline, const ilap_numbers *variant);

/* One launch's number: the median of log(baseline / variant) over its pairs; NaN with none. The
 * interval is a rough standard error, from the noise within the launch. */
ilap_estimate ilap_launch_log_speedup(const ilap_numbers *baseline, const ilap_numbers *variant);
/* That number for each launch. */
ilap_numbers ilap_log_speedups(ilap_arena *arena, const ilap_series *baseline,
                               const ilap_series *variant);
/* For each launch, the log of the median block. */
ilap_numbers ilap_log_latencies(ilap_arena *arena, const ilap_series *series);

ilap_estimate ilap_series_speedup(const ilap_series *baseline, const ilap_series *variant,
                                  double confidence);
/* The time of `top` over that of `bottom`, for launches that are not paired: Welch's interval. */
ilap_estimate ilap_series_ratio_apart(const ilap_series *top, const ilap_series *bottom,
                                      double confidence);
/* The variant's time less the baseline's, for times that may be 0. */
ilap_estimate ilap_series_difference(const ilap_series *baseline, const ilap_series *variant,
                                     double confidence);

ilap_estimate ilap_series_latency(const ilap_series *series, double confidence);

/* The time late in a launch over the time early in it. Noise differs from launch to launch, while a
 * model that is still warming up, or leaking, drifts the same way in each. */
ilap_estimate ilap_series_drift(const ilap_series *series, double confidence);
