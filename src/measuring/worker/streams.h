/* The callers that take a window's requests from its queue. The first is the main thread, and each
 * of the others has a thread, and a state of the adapter's, for the worker's whole life. */
#pragma once

#include "measuring/worker/queue.h"

/* Opens the streams that the window needs and that are not open yet. `inputs` are the worker's
 * first. False, with the host told why, if one cannot be opened. */
bool ilap_open_streams(const ilap_adapter *adapter, void *state, const char *model,
                       const ilap_tensors *inputs, size_t count);

/* Returns when the queue is served. False if the runner has gone. */
bool ilap_serve_in_streams(ilap_queue *queue);

/* Before the first state is closed. */
void ilap_close_streams(void);
