#include "bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A worker without memory can only die. */
static char *extend(bytes *to, size_t size) {
    if (to->size + size >= to->capacity) {
        to->capacity = 2 * to->size + size + 64;
        char *larger = realloc(to->data, to->capacity);
        if (!larger) abort();
        to->data = larger;
    }
    to->size += size;
    to->data[to->size] = '\0';
    return to->data + to->size - size;
}

void add_bytes(bytes *to, const void *data, size_t size) {
    char *room = extend(to, size);
    if (size) memcpy(room, data, size);
}

void add_text(bytes *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(extend(to, length), length + 1, format, arguments);
    va_end(arguments);
}

const char *text_of(const bytes *all) { return all->size ? all->data : ""; }
