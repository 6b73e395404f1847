/* Deciding which fields of a set's records a model reads, and as what. */
#pragma once

#include "requests/request.h"

/* Fills in a reader that has its set and its feed, all but its tokens. */
bool ilap_choose_fields(ilap_arena *arena, ilap_request_reader *reader, ilap_error *error);
