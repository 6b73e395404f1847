/* A request that is a file: arrays, a picture or a sound. */
#pragma once

#include "requests/request.h"

/* `input` is the one that it is for, or NULL to find that. */
bool ilap_add_file(ilap_arena *arena, const ilap_feed *feed, const char *path,
                   const ilap_input *input, ilap_request *request, ilap_error *error);
