/* A growing run of bytes, always followed by a NUL so that it can hold text. */
#pragma once

#include "core/base/arena.h"

/* Start one as `{.arena = arena}`. */
typedef struct ilap_buffer {
    ilap_arena *arena;
    char *data;
    size_t size, capacity;
} ilap_buffer;

/* Adds `size` unset bytes and returns the first. */
char *ilap_buffer_extend(ilap_buffer *buffer, size_t size);
void ilap_buffer_add(ilap_buffer *buffer, const void *bytes, size_t size);
void ilap_buffer_puts(ilap_buffer *buffer, const char *text);
void ilap_buffer_printf(ilap_buffer *buffer, const char *format, ...) ILAP_PRINTF(2);
/* Adds `separator` unless the buffer is empty. */
void ilap_buffer_separate(ilap_buffer *buffer, const char *separator);
void ilap_buffer_truncate(ilap_buffer *buffer, size_t size);
/* The content; valid until the next addition. */
const char *ilap_buffer_text(const ilap_buffer *buffer);
