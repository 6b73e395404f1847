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

/* Of a vector of tables, strings or 32-bit numbers. */
size_t ilap_fb_count(ilap_flatbuffer *fb, size_t vector);
size_t ilap_fb_item(ilap_flatbuffer *fb, size_t vector, size_t index);

/* The same for the vector in a table's field. An item past the end is 0. */
size_t ilap_fb_count_of(ilap_flatbuffer *fb, size_t table, size_t field);
size_t ilap_fb_item_of(ilap_flatbuffer *fb, size_t table, size_t field, uint64_t index);
int32_t ilap_fb_integer_of(ilap_flatbuffer *fb, size_t table, size_t field, size_t index);
/* The values in a tensor of the sizes in this field. 0 for a vector, which is a bias or a shape. */
double ilap_fb_count_weights(ilap_flatbuffer *fb, size_t table, size_t field);

/* An item of a vector of numbers of `size` bytes; 0 past its end. */
uint64_t ilap_fb_value(ilap_flatbuffer *fb, size_t vector, size_t index, size_t size);
/* A vector of bytes. It stays in the file. */
ilap_bytes ilap_fb_bytes(ilap_flatbuffer *fb, size_t vector);
/* A part of the file, such as weights that lie after the tables. */
ilap_bytes ilap_fb_part(ilap_flatbuffer *fb, uint64_t offset, uint64_t size);

/* A copy, of at most 4,096 bytes. */
const char *ilap_fb_name(ilap_arena *arena, ilap_flatbuffer *fb, size_t string);
/* Empty for none. It stays in the file. */
const char *ilap_fb_string(ilap_flatbuffer *fb, size_t string);
