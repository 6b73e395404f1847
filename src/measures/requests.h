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
/* How many of them, from `first` on, are of the same request. */
size_t ilap_count_visits(const ilap_visits *visits, size_t first);

/* Each request that was timed, by index, with no name or size. */
ilap_timed_requests ilap_tally_requests(ilap_arena *arena, const ilap_launches *launches);
/* NULL if it was not timed. */
const ilap_timed_request *ilap_find_timed(const ilap_timed_requests *timed, double index);

/* Warns where a request is much quicker once a process has met it. */
void ilap_warn_of_kept_answers(ilap_result *result, const ilap_variant_result *variant);
