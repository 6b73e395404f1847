/* The one timing loop. */
#pragma once

#include "measuring/protocol/protocol.h"

/* The inputs of each request, as ilap_block_request describes them. */
typedef ILAP_LIST(ilap_tensors) ilap_request_list;

/* Fills `samples_ns` with one time for each call, and sends what else it saw. False as soon as a
 * call fails. With no requests, nothing is bound. */
bool ilap_time_block(const ilap_adapter *adapter, void *state, const ilap_block_request *request,
                     const ilap_request_list *requests, uint64_t *samples_ns);
