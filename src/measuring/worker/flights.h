/* Serving a window through an adapter that has many calls in flight from one thread. */
#pragma once

#include "measuring/worker/queue.h"

/* Returns when the queue is served. False if the adapter itself failed, and not just a call.
 * `inputs` are the worker's first. */
bool ilap_serve_in_flights(const ilap_adapter *adapter, void *state, ilap_queue *queue,
                           const ilap_tensors *inputs);
