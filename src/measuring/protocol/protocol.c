#include "measuring/protocol/protocol.h"

#include <string.h>

#define MAGIC 0x50414C49U

bool ilap_header_is_sound(const ilap_message_header *header) {
    return header->magic == MAGIC && header->type >= ILAP_MSG_OPEN &&
           header->type <= ILAP_MSG_ALIVE;
}

uint8_t *ilap_room_for_fields(ilap_arena *arena, const ilap_message_header *header) {
    uint8_t *room = header->size <= SIZE_MAX / 2
                        ? ilap_try_alloc(arena, header->size + ILAP_DATA_ALIGNMENT - 1, 1)
                        : NULL;
    return room ? room + (0 - (uintptr_t)room) % ILAP_DATA_ALIGNMENT : NULL;
}

void ilap_begin_message(ilap_buffer *message, ilap_message_type type) {
    ilap_message_header header = {MAGIC, type, 0};
    ilap_buffer_truncate(message, 0);
    ilap_buffer_add(message, &header, sizeof header);
}

static void set_size(ilap_buffer *message, size_t still_to_come) {
    uint64_t size = message->size - sizeof(ilap_message_header) + still_to_come;
    memcpy(message->data + offsetof(ilap_message_header, size), &size, sizeof size);
}

void ilap_put_bytes(ilap_buffer *message, const void *bytes, size_t count) {
    ilap_buffer_add(message, bytes, count);
    set_size(message, 0);
}

void ilap_put_numbers(ilap_buffer *message, const uint64_t *values, size_t count) {
    ilap_put_bytes(message, values, count * sizeof *values);
}

void ilap_put_number(ilap_buffer *message, uint64_t value) { ilap_put_numbers(message, &value, 1); }

void ilap_put_string(ilap_buffer *message, const char *text) {
    size_t length = text ? strlen(text) : 0;
    ilap_put_number(message, length);
    ilap_put_bytes(message, text, length);
}

void ilap_put_tensor_without_data(ilap_buffer *message, const ilap_tensor *tensor) {
    ilap_put_string(message, tensor->name);
    ilap_put_number(message, (uint32_t)tensor->type);
    ilap_put_number(message, tensor->rank);
    ilap_put_bytes(message, tensor->shape, sizeof tensor->shape);
    /* The data ends up aligned as the fields are. */
    static const char zeros[ILAP_DATA_ALIGNMENT];
    size_t used = message->size - sizeof(ilap_message_header) + 2 * sizeof(uint64_t);
    ilap_put_number(message, (0 - used) % sizeof zeros);
    ilap_put_bytes(message, zeros, (0 - used) % sizeof zeros);
    ilap_put_number(message, tensor->size_bytes);
    set_size(message, tensor->size_bytes);
}

void ilap_put_tensors(ilap_buffer *message, const ilap_tensors *tensors) {
    ilap_put_number(message, tensors->count);
    ILAP_EACH (tensor, tensors) {
        ilap_put_tensor_without_data(message, tensor);
        ilap_put_bytes(message, tensor->data, tensor->size_bytes);
    }
}

static ilap_bytes take(ilap_message_reader *reader, uint64_t size) {
    if (size > reader->rest.size) {
        *reader = (ilap_message_reader){.broken = true};
        return (ilap_bytes){0};
    }
    ilap_bytes taken = {reader->rest.data, (size_t)size};
    if (size) reader->rest = (ilap_bytes){taken.data + size, reader->rest.size - taken.size};
    return taken;
}

void ilap_take_bytes(ilap_message_reader *reader, void *into, size_t size) {
    ilap_bytes taken = take(reader, size);
    if (taken.size) memcpy(into, taken.data, taken.size);
}

uint64_t ilap_take_number(ilap_message_reader *reader) {
    uint64_t value = 0;
    ilap_take_bytes(reader, &value, sizeof value);
    return value;
}

const char *ilap_take_string(ilap_arena *arena, ilap_message_reader *reader) {
    ilap_bytes text = take(reader, ilap_take_number(reader));
    return ilap_strndup(arena, (const char *)text.data, text.size);
}

ilap_tensor ilap_take_tensor(ilap_arena *arena, ilap_message_reader *reader) {
    ilap_tensor tensor = {.name = ilap_take_string(arena, reader)};
    tensor.type = (int32_t)(ilap_take_number(reader) & INT32_MAX);
    tensor.rank = (uint32_t)ilap_take_number(reader);
    ilap_take_bytes(reader, tensor.shape, sizeof tensor.shape);
    take(reader, ilap_take_number(reader));
    ilap_bytes data = take(reader, ilap_take_number(reader));
    tensor.data = (void *)data.data;
    tensor.size_bytes = data.size;
    return tensor;
}

ilap_tensors ilap_take_tensors(ilap_arena *arena, ilap_message_reader *reader) {
    ilap_tensors tensors = {0};
    for (uint64_t left = ilap_take_number(reader); left && !reader->broken; left--)
        ILAP_PUSH(arena, &tensors, ilap_take_tensor(arena, reader));
    return tensors;
}
