/* A record's values, as tensors and as the names of files. */
#pragma once

#include "core/tensor/tensor.h"
#include "requests/set.h"

/* The path of a file that a record names: beside the set, or else from here. NULL if there is none.
 */
const char *ilap_file_named_in(ilap_arena *arena, const ilap_request_set *set, const char *name);

/* A cell of a table as the number or the array that it spells; any other
 * value as it is. The caller frees it. */
json_t *ilap_typed_value(const ilap_request_set *set, json_t *value);

/* A number, a text, or nested arrays of one of those. With a `type` of 0, it takes the one that
 * suits the values. */
bool ilap_tensor_from_json(ilap_arena *arena, const json_t *value, int32_t type,
                           ilap_tensor *tensor, ilap_error *error);
