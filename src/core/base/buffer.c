#include "core/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *ilap_buffer_extend(ilap_buffer *buffer, size_t size) {
    size_t needed = buffer->size + size + 1;
    if (needed <= size) ilap_out_of_memory();
    while (!buffer->data || buffer->capacity < needed)
        buffer->data = ilap_grow(buffer->arena, buffer->data, needed, &buffer->capacity, 1);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - size;
}

void ilap_buffer_add(ilap_buffer *buffer, const void *bytes, size_t size) {
    if (size) memcpy(ilap_buffer_extend(buffer, size), bytes, size);
}

void ilap_buffer_puts(ilap_buffer *buffer, const char *text) {
    ilap_buffer_add(buffer, text, strlen(text));
}

void ilap_buffer_printf(ilap_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length <= 0) return;
    va_start(arguments, format);
    vsnprintf(ilap_buffer_extend(buffer, (size_t)length), (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void ilap_buffer_separate(ilap_buffer *buffer, const char *separator) {
    if (buffer->size) ilap_buffer_puts(buffer, separator);
}

void ilap_buffer_truncate(ilap_buffer *buffer, size_t size) {
    if (size >= buffer->size) return;
    buffer->size = size;
    buffer->data[size] = '\0';
}

const char *ilap_buffer_text(const ilap_buffer *buffer) { return buffer->data ? buffer->data : ""; }
