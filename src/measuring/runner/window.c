#include "measuring/runner/window.h"

/* The worker holds a window's inputs, and they count towards its peak memory. */
enum { MOST_INPUT_BYTES = 16 << 20, MOST_INPUTS = 4096, FEWEST_INPUTS = 4 };

/* Any run of the order has small and large requests in the proportions of the whole. */
static ilap_call_list choose_inputs(ilap_arena *arena, const ilap_traffic *traffic,
                                    const ilap_window_order *order) {
    ilap_call_list calls = {0};
    size_t most =
        traffic ? ILAP_MIN(ILAP_MIN(traffic->order->count, MOST_INPUTS), order->request.requests)
                : 0;
    for (size_t bytes = 0;
         calls.count < most && (calls.count < FEWEST_INPUTS || bytes < MOST_INPUT_BYTES);) {
        size_t call =
            traffic->order->calls[(order->position + calls.count) % traffic->order->count];
        ILAP_PUSH(arena, &calls, call);
        bytes += traffic->facts[call].bytes;
    }
    return calls;
}

bool ilap_serve_window(ilap_contender *contender, ilap_arena *arena, const ilap_window_order *order,
                       ilap_call_list *inputs, ilap_reply *reply) {
    ilap_worker *worker = &contender->instance.worker;
    const ilap_traffic *traffic = contender->feed->traffic;
    *inputs = choose_inputs(arena, traffic, order);
    ilap_begin_message(&worker->request, ILAP_MSG_WINDOW);
    ILAP_PUT_STRUCT(&worker->request, &order->request);
    if (order->arrivals_ns)
        ilap_put_numbers(&worker->request, order->arrivals_ns, order->request.requests);
    if (!ilap_put_requests(contender, inputs)) return false;
    ilap_worker_send(worker);
    /* The worker may be silent while its other streams finish. */
    if (!ilap_await_times(contender, arena, "serving requests", 0,
                          (double)order->request.horizon_ns, reply))
        return false;
    ILAP_EACH (request, &reply->window.served) {
        if (!request->input || request->input < inputs->count) continue;
        ilap_error error;
        ilap_error_set(&error, "the worker's answer names a request that it was not given");
        return ilap_fail_contender(contender, &error);
    }
    return true;
}
