/* The one timing loop. */
#pragma once

#include "measuring/protocol/protocol.h"

/* Fills `samples_ns` with one time for each call, and sends what else it saw. False as soon as a
 * call fails. `submits_ns` is room for as many times again. */
bool ilap_time_block(const ilap_adapter *adapter, void *state, const ilap_block_request *request,
                     uint64_t *samples_ns, uint64_t *submits_ns);
