/* The calls that a set of requests makes. */
#pragma once

#include "requests/request.h"
#include "requests/traffic.h"

/* Settles how the reader's requests are batched, and gives traffic that is yet to be scanned. A
 * target that takes another model's inputs needs that model's traffic first. NULL on failure. */
ilap_traffic *ilap_traffic_of_set(ilap_arena *arena, const ilap_request_reader *reader,
                                  ilap_error *error);
