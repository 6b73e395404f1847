#include "core/tensor/generate.h"

#include <string.h>

void ilap_fill_constant(ilap_tensor *tensor, ilap_number value) {
    size_t step = ilap_type_of(tensor->type)->kind == ILAP_KIND_COMPLEX ? 2 : 1;
    for (size_t i = 0, count = ilap_value_count(tensor); i < count; i += step)
        ilap_set_value(tensor, i, value);
}

void ilap_fill_positions(ilap_tensor *tensor, int64_t first) {
    size_t row = tensor->rank ? (size_t)tensor->shape[tensor->rank - 1] : 1;
    for (size_t i = 0, count = ilap_element_count(tensor); i < count; i++)
        ilap_set_value(tensor, i, ilap_whole_number(first + (int64_t)(i % row)));
}

void ilap_fill_reals(ilap_tensor *tensor, double low, double high, ilap_random random) {
    for (size_t i = 0, count = ilap_value_count(tensor); i < count; i++) {
        double share = ilap_random_unit(&random);
        ilap_set_value(tensor, i, ilap_real_number(low * (1 - share) + high * share));
    }
}

void ilap_fill_integers(ilap_tensor *tensor, int64_t low, int64_t high, ilap_random random) {
    uint64_t choices = (uint64_t)high - (uint64_t)low + 1; /* 0 when it is all of int64 */
    for (size_t i = 0, count = ilap_value_count(tensor); i < count; i++) {
        uint64_t offset = choices ? ilap_random_below(&random, choices) : ilap_random_next(&random);
        ilap_set_value(tensor, i, ilap_whole_number((int64_t)((uint64_t)low + offset)));
    }
}

size_t ilap_string_size(const char *text) {
    enum { WORD_LENGTH = 6 };
    return (text ? strlen(text) : WORD_LENGTH) + 1;
}

bool ilap_fill_strings(ilap_arena *arena, ilap_tensor *tensor, const char *text, ilap_random random,
                       ilap_error *error) {
    size_t count = ilap_element_count(tensor), length = ilap_string_size(text) - 1;
    tensor->size_bytes = count * (length + 1);
    char *at = tensor->size_bytes <= ILAP_MAX_TENSOR_BYTES
                   ? ilap_try_alloc(arena, count, length + 1)
                   : NULL;
    if (!at) return ILAP_FAIL(error, "%zu strings of %zu bytes are too many", count, length);
    tensor->data = at;
    for (size_t i = 0; i < count; i++, at++)
        for (size_t j = 0; j < length; j++)
            *at++ = (char)(text ? text[j] : 'a' + (int)ilap_random_below(&random, 26));
    return true;
}
