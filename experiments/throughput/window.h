/* One window of load: what to ask of a worker, and what its log comes to. Pure. */
#pragma once

#include "experiments/throughput/fields.h"
#include "measuring/runner/window.h"

typedef struct ilap_window_plan {
    double rate_per_s, concurrency; /* one of them is 0 */
    bool is_poisson;
    double length_ns;      /* with the unmeasured part at its start */
    size_t fixed_requests; /* in place of that length; or 0 */
    size_t most_requests;
    size_t backlog; /* that the point's last window ended with */
    size_t streams;
    bool is_remote;
    bool is_rough;      /* all of it is measured, so that it costs few calls */
    double alone_ns;    /* about what one call takes */
    double patience_ns; /* for an answer; 0 to choose it */
    uint64_t seed;      /* equal seeds give equal arrivals, stretched by the rate */
    double crowding;    /* from 0 to 1: the quantile of its count of arrivals */
} ilap_window_plan;

/* Each window alone is Poisson, with a uniform crowding. But over that many rounds every part of
 * the range comes once, so that no run is busier or quieter than its rate by chance. */
double ilap_draw_crowding(uint64_t seed, size_t round, size_t rounds);

ilap_window_order ilap_order_window(ilap_arena *arena, const ilap_window_plan *plan);

/* What one request holds, where the adapter does not count it. */
typedef struct ilap_request_size {
    double items, prompt_tokens, generated_tokens;
} ilap_request_size;

/* `sizes` has one for each of the window's inputs, and at least one. Leaves the round and the start
 * to the caller. */
ilap_window ilap_read_window(ilap_arena *arena, const ilap_window_plan *plan,
                             const ilap_window_order *order, const ilap_window_log *log,
                             const ilap_request_size *sizes);
