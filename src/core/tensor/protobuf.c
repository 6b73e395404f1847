#include "core/tensor/protobuf.h"

static bool take(ilap_pb_reader *reader, uint64_t size, ilap_bytes *taken) {
    if (size > reader->rest.size) {
        reader->broken = true;
        reader->missing_bytes = size - reader->rest.size;
        return false;
    }
    *taken = (ilap_bytes){reader->rest.data, (size_t)size};
    reader->rest.data += size;
    reader->rest.size -= (size_t)size;
    return true;
}

static bool read_varint(ilap_pb_reader *reader, uint64_t *value) {
    *value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        ilap_bytes byte;
        if (!take(reader, 1, &byte)) return false;
        *value |= (uint64_t)(*byte.data & 0x7F) << shift;
        if (*byte.data < 0x80) return true;
    }
    reader->broken = true;
    return false;
}

bool ilap_pb_varint(ilap_pb_reader *reader, uint64_t *value) {
    return !reader->broken && reader->rest.size && read_varint(reader, value);
}

bool ilap_pb_next(ilap_pb_reader *reader, ilap_pb_field *field) {
    uint64_t tag, size;
    if (!ilap_pb_varint(reader, &tag)) return false;
    *field =
        (ilap_pb_field){.number = tag >> 3, .wire_type = (int)(tag & 7), .bytes = reader->rest};
    switch (field->number ? field->wire_type : -1) {
    case ILAP_PB_VARINT:
        if (!read_varint(reader, &field->value)) return false;
        field->bytes.size -= reader->rest.size;
        return true;
    case ILAP_PB_FIXED64: return take(reader, 8, &field->bytes);
    case ILAP_PB_FIXED32: return take(reader, 4, &field->bytes);
    case ILAP_PB_BYTES: return read_varint(reader, &size) && take(reader, size, &field->bytes);
    default: reader->broken = true; return false;
    }
}

const char *ilap_pb_string(ilap_arena *arena, const ilap_pb_field *field) {
    return ilap_strndup(arena, (const char *)field->bytes.data, field->bytes.size);
}

bool ilap_pb_find(ilap_bytes message, uint64_t number, ilap_bytes *content) {
    ilap_pb_reader reader = {.rest = message};
    bool found = false;
    for (ilap_pb_field field; ilap_pb_next(&reader, &field);) {
        if (field.number != number || field.wire_type != ILAP_PB_BYTES) continue;
        *content = field.bytes;
        found = true;
    }
    return found;
}
