/* Reads a FlatBuffer in place. A place is an offset into the file, and 0 stands for none. A read
 * outside the file gives 0, and marks it as broken. */
#pragma once

#include "core/platform/files.h"

typedef struct ilap_flatbuffer {
    ilap_bytes file;
    bool broken;
} ilap_flatbuffer;

size_t ilap_fb_root(ilap_flatbuffer *fb);
/* A table's field, by its position in the schema: a number of `size` bytes, or the place of a
 * table, a vector or a string. */
uint64_t ilap_fb_number(ilap_flatbuffer *fb, size_t table, size_t field, size_t size);
size_t ilap_fb_child(ilap_flatbuffer *fb, size_t table, size_t field);

/* Of a vector of tables or strings. */
size_t ilap_fb_count(ilap_flatbuffer *fb, size_t vector);
size_t ilap_fb_item(ilap_flatbuffer *fb, size_t vector, size_t index);

/* Empty for none. It stays in the file. */
const char *ilap_fb_string(ilap_flatbuffer *fb, size_t string);
