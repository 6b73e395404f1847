#include "core/tensor/quantize.h"

#include <math.h>

static ilap_range range_of(int32_t type) {
    const ilap_type_info *info = ilap_type_of(type);
    double values = ldexp(1, 8 * (int)ILAP_MIN(info->size, 4)),
           low = info->kind == ILAP_KIND_SIGNED ? -values / 2 : 0;
    return (ilap_range){low, low + values - 1};
}

ilap_range ilap_quantized_range(int32_t type, ilap_quantization quantization) {
    ilap_range whole = range_of(type);
    return (ilap_range){quantization.scale * (whole.low - quantization.zero_point),
                        quantization.scale * (whole.high - quantization.zero_point)};
}

static ilap_tensor room_for(ilap_arena *arena, const ilap_tensor *like, int32_t type) {
    ilap_tensor tensor = *like;
    tensor.type = type;
    tensor.size_bytes = ilap_element_count(like) * ilap_type_of(type)->size;
    tensor.data = ilap_alloc(arena, tensor.size_bytes, 1);
    return tensor;
}

ilap_tensor ilap_quantize(ilap_arena *arena, const ilap_tensor *reals, int32_t type,
                          ilap_quantization quantization) {
    ilap_tensor integers = room_for(arena, reals, type);
    ilap_range whole = range_of(type);
    for (size_t i = 0, count = ilap_element_count(reals); i < count; i++) {
        double value =
            round(ilap_get_value(reals, i).real / quantization.scale) + quantization.zero_point;
        ilap_set_value(&integers, i,
                       ilap_whole_number((int64_t)fmin(fmax(value, whole.low), whole.high)));
    }
    return integers;
}

ilap_tensor ilap_dequantize(ilap_arena *arena, const ilap_tensor *integers,
                            ilap_quantization quantization) {
    ilap_tensor reals = room_for(arena, integers, ILAP_FLOAT32);
    for (size_t i = 0, count = ilap_element_count(integers); i < count; i++)
        ilap_set_value(&reals, i,
                       ilap_real_number(quantization.scale * (ilap_get_value(integers, i).real -
                                                              quantization.zero_point)));
    return reals;
}
