/* The ways in which a figure, and its change, come from what was observed. */
#pragma once

#include "measures/evidence.h"
#include "result/figures.h"

/* Each evidence has at least one value. */
typedef struct ilap_question {
    const ilap_evidence *own, *baseline;
    bool paired;        /* their launches were measured together */
    bool has_same_work; /* with requests: the same set, in the same batches */
    double probability; /* for a quantile */
    double level;       /* of the interval */
} ilap_question;

typedef struct ilap_statistic {
    ilap_estimate (*estimate)(const ilap_question *question);
    /* Its figure over the baseline's. NULL for a statistic that only describes. */
    ilap_estimate (*compare)(const ilap_question *question);
} ilap_statistic;

/* A quantile of too few values has one bound only; see core/stats/pool.h. The extreme is the least
 * value at a probability of 0, and the greatest at 1. The size is for what one launch shows nearly
 * as well as many. The rate is a second over the mean. */
extern const ilap_statistic ilap_median_statistic, ilap_whole_median_statistic, ilap_size_statistic,
    ilap_mean_statistic, ilap_quantile_statistic, ilap_rate_statistic, ilap_token_rate_statistic,
    ilap_stddev_statistic, ilap_extreme_statistic, ilap_count_statistic;

/* For one value in each group, which may be 0, and has a weight.  */
extern const ilap_statistic ilap_round_statistic, ilap_share_statistic;

/* All that a result holds of a set of times, which this sorts. Absent for none. The median gets the
 * interval of `typical`, widened if it falls outside. */
ilap_times ilap_describe_times(ilap_numbers *times_ns, ilap_estimate typical);
ilap_times ilap_describe_sorted(const ilap_weighted *sorted, ilap_estimate typical);
