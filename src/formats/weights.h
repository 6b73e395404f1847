/* The type that a model's weights are stored in, which is what its precision is known by. */
#pragma once

#include <stdint.h>

#include "core/base/arena.h"

typedef struct ilap_weight_share {
    const char *type; /* "f32", "bf16", "int8", "int4", "q4_0", ... */
    double bits, values;
} ilap_weight_share;
typedef ILAP_LIST(ilap_weight_share) ilap_weight_tally;

/* Does nothing if the share has no type. */
void ilap_count_weights(ilap_arena *arena, ilap_weight_tally *tally, ilap_weight_share share);
/* For an ilap_type. It has no type for those that hold shapes, indexes or text. */
ilap_weight_share ilap_weights_of_type(int32_t type, double values);

/* The narrowest type that holds a good part of them, since a quantized model often keeps its
 * embeddings wide. NULL if there are none. */
const char *ilap_main_weight_type(const ilap_weight_tally *tally);
