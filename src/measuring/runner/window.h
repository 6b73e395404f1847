/* Having a contender's worker serve a window of requests. */
#pragma once

#include "measuring/runner/requests.h"

typedef struct ilap_window_order {
    ilap_window_request request;
    const uint64_t *arrivals_ns; /* NULL for a closed loop */
    size_t position; /* with requests: where in their order the window's sample of them starts */
} ilap_window_order;

/* `inputs` gets the calls of the traffic that the log's `input` counts through. Both are put in
 * `arena`. False has recorded the variant's failure, or met Ctrl-C, and has closed the worker. */
bool ilap_serve_window(ilap_contender *contender, ilap_arena *arena, const ilap_window_order *order,
                       ilap_call_list *inputs, ilap_reply *reply);
