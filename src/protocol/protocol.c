#include "protocol/protocol.h"

#include <string.h>

#define MAGIC 0x50414C49U
#define LARGEST_MESSAGE ((uint64_t)1 << 36)

bool ilap_header_is_sound(const ilap_message_header *header) {
    return header->magic == MAGIC && header->type >= ILAP_MSG_OPEN &&
           header->type <= ILAP_MSG_ALIVE && header->size <= LARGEST_MESSAGE;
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

static void put(ilap_buffer *message, const void *bytes, size_t count) {
    ilap_buffer_add(message, bytes, count);
    set_size(message, 0);
}

void ilap_put_numbers(ilap_buffer *message, const uint64_t *values, size_t count) {
    put(message, values, count * sizeof *values);
}

void ilap_put_number(ilap_buffer *message, uint64_t value) { ilap_put_numbers(message, &value, 1); }

void ilap_put_string(ilap_buffer *message, const char *text) {
    size_t length = text ? strlen(text) : 0;
    ilap_put_number(message, length);
    put(message, text, length);
}

void ilap_put_tensor_without_data(ilap_buffer *message, const ilap_tensor *tensor) {
    ilap_put_string(message, tensor->name);
    ilap_put_number(message, (uint32_t)tensor->type);
    ilap_put_number(message, tensor->rank);
    put(message, tensor->shape, sizeof tensor->shape);
    ilap_put_number(message, tensor->size_bytes);
    set_size(message, tensor->size_bytes);
}

void ilap_put_tensor(ilap_buffer *message, const ilap_tensor *tensor) {
    ilap_put_tensor_without_data(message, tensor);
    put(message, tensor->data, tensor->size_bytes);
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

static void take_into(ilap_message_reader *reader, void *into, size_t size) {
    ilap_bytes taken = take(reader, size);
    if (taken.size) memcpy(into, taken.data, taken.size);
}

uint64_t ilap_take_number(ilap_message_reader *reader) {
    uint64_t value = 0;
    take_into(reader, &value, sizeof value);
    return value;
}

const char *ilap_take_string(ilap_arena *arena, ilap_message_reader *reader) {
    ilap_bytes text = take(reader, ilap_take_number(reader));
    return ilap_strndup(arena, (const char *)text.data, text.size);
}

ilap_tensor ilap_take_tensor(ilap_arena *arena, ilap_message_reader *reader) {
    enum { ALIGNMENT = 64 };
    ilap_tensor tensor = {.name = ilap_take_string(arena, reader)};
    tensor.type = (int32_t)(ilap_take_number(reader) & INT32_MAX);
    tensor.rank = (uint32_t)ilap_take_number(reader);
    take_into(reader, tensor.shape, sizeof tensor.shape);
    ilap_bytes data = take(reader, ilap_take_number(reader));
    char *room = ilap_alloc(arena, data.size + ALIGNMENT, 1);
    tensor.data = room + (0 - (uintptr_t)room) % ALIGNMENT;
    tensor.size_bytes = data.size;
    if (data.size) memcpy(tensor.data, data.data, data.size);
    return tensor;
}
