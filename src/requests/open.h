/* Finding the requests at a path. */
#pragma once

#include "requests/set.h"

/* `scratch` is a folder for temporary files. NULL on failure. */
ilap_request_set *ilap_open_requests(ilap_arena *arena, const char *path, const char *scratch,
                                     ilap_error *error);
