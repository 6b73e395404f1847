/* Reading one request of a set: a file, or the fields of a record. */
#pragma once

#include "requests/request.h"

/* Errors do not name the request. */
bool ilap_read_request(ilap_arena *arena, const ilap_request_reader *reader, size_t index,
                       ilap_request *request, ilap_error *error);
