/* Several requests as the inputs of one call. */
#pragma once

#include "requests/request.h"

/* Joins them along the batch, pads them to the longest, and gives them to a blank feed with their
 * mask and lengths. They must all have tensors of the same names. */
bool ilap_give_batch(ilap_arena *arena, const ilap_request_reader *reader, ilap_request *requests,
                     size_t count, ilap_feed *feed, ilap_error *error);
