#pragma once

#include "core/tensor/tensor.h"

/* Changes a tensor's type where no value changes, or from float64 to float32 where none overflows.
 * `rounded` tells whether that second case changed any. */
bool ilap_convert_tensor(ilap_arena *arena, ilap_tensor *tensor, int32_t type, bool *rounded,
                         ilap_error *error);

/* Whether a number that someone typed suits a type: a floating one may round it, and no type may
 * overflow. */
bool ilap_type_can_hold(int32_t type, ilap_number number);
