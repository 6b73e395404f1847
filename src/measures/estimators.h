/* The ways in which a figure comes from what was observed. */
#pragma once

#include "core/stats/series.h"
#include "result/figures.h"

typedef struct ilap_evidence {
    ilap_numbers sorted;   /* at least one value */
    ilap_estimate typical; /* over launches, for its interval; NaN where there is none */
    double tokens;         /* in one call; or 0 */
    double probability;    /* for a quantile */
} ilap_evidence;

/* Gives NaN where the evidence is too little. */
typedef ilap_estimate ilap_estimator(const ilap_evidence *evidence);

/* The median has the interval of `typical`, widened if it falls outside. */
ilap_estimate ilap_estimate_median(const ilap_evidence *evidence);
ilap_estimate ilap_estimate_whole_median(const ilap_evidence *evidence);
ilap_estimate ilap_estimate_mean(const ilap_evidence *evidence);
ilap_estimate ilap_estimate_stddev(const ilap_evidence *evidence);
/* At a probability of 0 and 1, the least and the greatest. */
ilap_estimate ilap_estimate_quantile(const ilap_evidence *evidence);
ilap_estimate ilap_estimate_count(const ilap_evidence *evidence);
ilap_estimate ilap_estimate_token_rate(const ilap_evidence *evidence);

/* All that a result holds of a set of times, which this sorts. Absent for none. */
ilap_times ilap_describe_times(ilap_numbers *times_ns, ilap_estimate typical);
