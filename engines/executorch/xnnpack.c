#include "engines/executorch/xnnpack.h"

#include <string.h>

#include "formats/flatbuffer.h"
#include "formats/identify.h"

/* From the backend's header and its schema.fbs. */
enum { GRAPH_OFFSET_AT = 10, HEADER_BYTES = 30 };
enum { GRAPH_VALUES = 2, VALUE_KIND = 0, VALUE_CONTENT = 1, QUANTIZED = 2 };
enum { TENSOR_TYPE = 0, TENSOR_SIZES = 2, TENSOR_BUFFER = 3 };

bool ilap_count_xnnpack_weights(ilap_arena *arena, ilap_bytes part, size_t *tensors_left,
                                ilap_weight_tally *tally) {
    static const ilap_weight_share types[] = {
        [1] = {"f32", 32}, {"f16", 16},       {"int8", 8},        {"int8", 8},
        [6] = {"int8", 8}, [8] = {"int4", 4}, [10] = {"int4", 4}, [14] = {"bf16", 16}};
    uint32_t offset;
    if (!ilap_has_magic(part, 4, "XH00") || part.size < HEADER_BYTES) return false;
    memcpy(&offset, part.data + GRAPH_OFFSET_AT, sizeof offset);
    if (offset > part.size) return false;
    ilap_flatbuffer fb = {{part.data + offset, part.size - offset}};
    size_t graph = ilap_fb_root(&fb),
           count = ILAP_MIN(ilap_fb_count_of(&fb, graph, GRAPH_VALUES), *tensors_left);
    *tensors_left -= count;
    for (size_t i = 0; i < count; i++) {
        size_t value = ilap_fb_item_of(&fb, graph, GRAPH_VALUES, i),
               tensor = ilap_fb_child(&fb, value, VALUE_CONTENT);
        if (ilap_fb_number(&fb, value, VALUE_KIND, 1) == QUANTIZED)
            tensor = ilap_fb_child(&fb, tensor, 0);
        uint64_t type = ilap_fb_number(&fb, tensor, TENSOR_TYPE, 2);
        if (type < ILAP_COUNT(types) && ilap_fb_number(&fb, tensor, TENSOR_BUFFER, 4))
            ilap_count_weights(
                arena, tally,
                (ilap_weight_share){types[type].type, types[type].bits,
                                    ilap_fb_count_weights(&fb, tensor, TENSOR_SIZES)});
    }
    return !fb.broken;
}
