/* Reading a saved result. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* Ours, or llama-bench's JSON or JSONL, in any encoding. Every report can be made from what comes
 * back, which the caller owns. NULL on failure, with a message that names the file. */
json_t *ilap_load_result(const char *path, ilap_error *error);
