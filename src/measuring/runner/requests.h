/* Taking a variant through its requests. A contender with no traffic is left as it is. */
#pragma once

#include "measuring/runner/contender.h"
#include "requests/traffic.h"

/* Calls of a traffic, as ilap_block_request describes them. */
typedef ILAP_LIST(size_t) ilap_call_list;

/* The one before its position, and then those to time. Lowers the request's count of calls to what
 * one message may hold. */
ilap_call_list ilap_next_requests(ilap_arena *arena, const ilap_contender *contender,
                                  ilap_block_request *request);
/* Moves on past the ones that took these times. */
void ilap_pass_requests(ilap_contender *contender, const ilap_numbers *times_ns);

/* Adds their tensors to the worker's message. False if that failed the contender. */
bool ilap_put_requests(ilap_contender *contender, const ilap_call_list *calls);
/* Adds the request to the contender's error. `failed_at` counts from 1, and is 0 if it is not
 * known. */
void ilap_blame_request(ilap_contender *contender, const ilap_call_list *calls, size_t failed_at);

/* Notes which request a block's latest call was of. */
void ilap_note_request(ilap_contender *contender, ilap_block *block, size_t call);

/* Whether two contenders go through the same requests together. */
bool ilap_share_requests(const ilap_contender *a, const ilap_contender *b);
