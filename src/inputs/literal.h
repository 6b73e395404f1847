/* Values typed after --input NAME=. */
#pragma once

#include "core/base/random.h"
#include "core/tensor/tensor.h"

typedef struct ilap_literal {
    bool is_range;
    ILAP_LIST(ilap_number) numbers; /* a constant, a list, or a range's two ends */
} ilap_literal;

/* "ones", "zeros", "true", "3", "0..99" or "0:99", "0.5,1,2" or "[0.5, 1, 2]". False for all else.
 */
bool ilap_parse_literal(ilap_arena *arena, const char *text, ilap_literal *literal);

/* Fills an allocated tensor. A list gives all of its values, or each row of its last axis. */
bool ilap_fill_literal(ilap_tensor *tensor, const ilap_literal *literal, ilap_random random,
                       ilap_error *error);

/* "ones", "zeros", "constant", "range" or "list". */
const char *ilap_literal_origin(const ilap_literal *literal);
