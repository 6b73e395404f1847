/* A growing run of bytes, always followed by a NUL. Zero is an empty one, and its owner frees
 * `data`. */
#pragma once

#include <stddef.h>

typedef struct bytes {
    char *data;
    size_t size, capacity;
} bytes;

void add_bytes(bytes *to, const void *data, size_t size);
void add_text(bytes *to, const char *format, ...) __attribute__((format(__printf__, 2, 3)));
/* Never NULL. */
const char *text_of(const bytes *all);
