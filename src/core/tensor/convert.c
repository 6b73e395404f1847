#include "core/tensor/convert.h"

#include <math.h>

/* The number as this type would store it. */
static ilap_number stored_as(int32_t type, ilap_number number) {
    double room[2] = {0};
    ilap_tensor probe = {.type = type, .data = room};
    ilap_set_value(&probe, 0, number);
    return ilap_get_value(&probe, 0);
}

bool ilap_type_can_hold(int32_t type, ilap_number number) {
    ilap_number stored = stored_as(type, number);
    ilap_type_kind kind = ilap_type_of(type)->kind;
    if (kind == ILAP_KIND_FLOAT || kind == ILAP_KIND_COMPLEX)
        return isfinite(stored.real) || !isfinite(number.real);
    return ilap_same_number(stored, number);
}

bool ilap_convert_tensor(ilap_arena *arena, ilap_tensor *tensor, int32_t type, bool *rounded,
                         ilap_error *error) {
    ilap_type_kind from = ilap_type_of(tensor->type)->kind, to = ilap_type_of(type)->kind;
    *rounded = false;
    if (tensor->type == type) return true;
    if (from == ILAP_KIND_STRING || to == ILAP_KIND_STRING ||
        (from == ILAP_KIND_COMPLEX) != (to == ILAP_KIND_COMPLEX))
        return ILAP_FAIL(error, "one cannot be converted to the other");

    ilap_tensor converted = *tensor;
    converted.type = type;
    if (!ilap_tensor_allocate(arena, &converted, error)) return false;
    bool may_round = tensor->type == ILAP_FLOAT64 && type == ILAP_FLOAT32;
    for (size_t i = 0, count = ilap_value_count(tensor); i < count; i++) {
        ilap_number value = ilap_get_value(tensor, i);
        ilap_set_value(&converted, i, value);
        if (ilap_same_number(ilap_get_value(&converted, i), value)) continue;
        if (!may_round || !ilap_type_can_hold(type, value))
            return ILAP_FAIL(error, "converting would change the value %.17g, at index %zu",
                             value.real, i);
        *rounded = true;
    }
    *tensor = converted;
    return true;
}
