/* Finding what an integer input indexes. */
#pragma once

#include "model/onnx.h"

typedef struct ilap_index_limit {
    int64_t count; /* valid values are 0 to count - 1; 0 when it indexes nothing of known size */
    const char *table; /* the tensor that sets the limit */
} ilap_index_limit;

/* Follows the input's values through casts, reshapes and constant offsets to every lookup, and
 * gives the tightest limit. */
ilap_index_limit ilap_find_index_limit(ilap_arena *arena, const ilap_graph *graph,
                                       const char *input);
