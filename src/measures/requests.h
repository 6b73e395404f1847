/* Calls that are each of one request. Their times differ by the request, so only calls of the same
 * one can be held against each other. */
#pragma once

#include "result/result.h"

typedef struct ilap_visit {
    double request, ns;
    size_t launch, number; /* among the calls of that launch */
    bool is_disturbed;
} ilap_visit;
typedef ILAP_LIST(ilap_visit) ilap_visits;

/* Sorted by request, and then in the order that they were made. */
ilap_visits ilap_list_visits(ilap_arena *arena, const ilap_launch *launches, size_t count);

/* Each request that was timed, by index, with no name or size. */
ilap_timed_requests ilap_tally_requests(ilap_arena *arena, const ilap_launches *launches);
/* NULL if it was not timed. */
const ilap_timed_request *ilap_find_timed(const ilap_timed_requests *timed, double index);

typedef struct ilap_sizes {
    double least, most, mean;
} ilap_sizes;
/* Of the requests that were timed, each counting once. NaN for none. */
ilap_sizes ilap_timed_sizes(const ilap_requests_record *requests);

/* Whether only a part was timed, whose sizes are not those of the whole set. That happens where a
 * few requests are far larger than the rest. It leaves the median sound, and no other figure. */
bool ilap_is_skewed(const ilap_requests_record *requests);
void ilap_warn_of_skew(ilap_result *result, const ilap_variant_result *variant);

/* For two runs of one set that were measured apart, whose series have a value for each call. Leaves
 * those of the requests that both timed, each over the old run's median for its request. So it does
 * not matter which requests a launch met. False, with nothing changed, if they have none in common.
 */
bool ilap_scale_by_request(ilap_arena *arena, const ilap_launches *old, ilap_series *old_series,
                           const ilap_launches *new, ilap_series *new_series);

/* Warns where a request is much quicker once a process has met it. */
void ilap_warn_of_kept_answers(ilap_result *result, const ilap_variant_result *variant);
