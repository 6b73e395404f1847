/* The part of a program that the XNNPACK backend took. Only there does its precision show. */
#pragma once

#include "core/platform/files.h"
#include "formats/weights.h"

/* False if the part is another backend's. It looks at no more than `*tensors_left` tensors, and
 * takes those off: a damaged file could name one part many times. */
bool ilap_count_xnnpack_weights(ilap_arena *arena, ilap_bytes part, size_t *tensors_left,
                                ilap_weight_tally *tally);
