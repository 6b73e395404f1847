#include "core/tensor/proto.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/buffer.h"
#include "core/tensor/protobuf.h"
#include "core/tensor/tensor.h"

enum {
    DIMS = 1,
    DATA_TYPE = 2,
    FLOAT_DATA = 4,
    INT32_DATA = 5,
    STRING_DATA = 6,
    INT64_DATA = 7,
    NAME = 8,
    RAW_DATA = 9,
    DOUBLE_DATA = 10,
    UINT64_DATA = 11,
    EXTERNAL_DATA = 13,
    DATA_LOCATION = 14
};

static void read_external_entry(ilap_arena *arena, ilap_bytes entry, ilap_proto_header *header) {
    ilap_pb_field key = {0}, value = {0};
    if (!ilap_pb_find(entry, 1, &key.bytes) || !ilap_pb_find(entry, 2, &value.bytes)) return;
    const char *name = ilap_pb_string(arena, &key), *text = ilap_pb_string(arena, &value);
    if (strcmp(name, "location") == 0) header->location = text;
    if (strcmp(name, "offset") == 0 || strcmp(name, "length") == 0)
        header->end_offset += strtoull(text, NULL, 10);
}

bool ilap_read_proto_header(ilap_arena *arena, ilap_bytes message, ilap_proto_header *header) {
    *header = (ilap_proto_header){.tensor.name = ""};
    ilap_tensor *tensor = &header->tensor;
    ilap_pb_reader reader = {.rest = message};
    bool external = false;
    for (ilap_pb_field field; ilap_pb_next(&reader, &field);) {
        ilap_pb_reader dims = {.rest = field.bytes};
        for (uint64_t size; field.number == DIMS && ilap_pb_varint(&dims, &size);) {
            if (tensor->rank == ILAP_MAX_RANK) return false;
            tensor->shape[tensor->rank++] = (int64_t)size;
        }
        if (field.number == DATA_TYPE) tensor->type = (int32_t)(field.value & INT32_MAX);
        if (field.number == NAME) tensor->name = ilap_pb_string(arena, &field);
        if (field.number == EXTERNAL_DATA) read_external_entry(arena, field.bytes, header);
        if (field.number == DATA_LOCATION) external = field.value == 1;
    }
    if (!external) header->location = NULL;
    return !reader.broken;
}

/* Narrow integers, booleans and the bits of 16-bit floats are all stored as varints. */
static void add_varints(ilap_buffer *data, ilap_bytes bytes, size_t element_size) {
    ilap_pb_reader reader = {.rest = bytes};
    for (uint64_t value; ilap_pb_varint(&reader, &value);)
        ilap_buffer_add(data, &value, ILAP_MIN(element_size, sizeof value));
}

bool ilap_read_proto(ilap_arena *arena, ilap_bytes message, ilap_tensor *tensor,
                     ilap_error *error) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensor files are read in place");
    ilap_proto_header header;
    if (!ilap_read_proto_header(arena, message, &header) || !header.tensor.type)
        return ILAP_FAIL(error, "it is not an ONNX TensorProto, or is cut short");
    if (header.location)
        return ILAP_FAIL(error, "its values are in another file, %s", header.location);
    *tensor = header.tensor;
    if (!ilap_tensor_check(tensor, error)) return false;

    ilap_buffer data = {.arena = arena};
    ilap_pb_reader reader = {.rest = message};
    for (ilap_pb_field field; ilap_pb_next(&reader, &field);) {
        uint64_t number = field.number;
        if (number == INT32_DATA || number == INT64_DATA || number == UINT64_DATA)
            add_varints(&data, field.bytes, ilap_type_of(tensor->type)->size);
        if (number == RAW_DATA || number == FLOAT_DATA || number == DOUBLE_DATA ||
            number == STRING_DATA)
            ilap_buffer_add(&data, field.bytes.data, field.bytes.size);
        if (number == STRING_DATA) ilap_buffer_add(&data, "", 1);
    }
    ilap_buffer_extend(&data, 0);
    tensor->data = data.data;
    tensor->size_bytes = data.size;
    return ilap_tensor_check_data(tensor, error);
}
