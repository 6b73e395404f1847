#include "formats/flatbuffer.h"

#include <string.h>

#include "inferlap/adapter.h"

static uint64_t number_at(ilap_flatbuffer *fb, size_t at, size_t size) {
    uint64_t value = 0;
    fb->broken |= at > fb->file.size || size > fb->file.size - at;
    if (!fb->broken) memcpy(&value, fb->file.data + at, size);
    return value;
}

static size_t follow(ilap_flatbuffer *fb, size_t at) { return at + number_at(fb, at, 4); }

size_t ilap_fb_root(ilap_flatbuffer *fb) { return follow(fb, 0); }

/* A table starts with the distance back to its list of field offsets, which starts with its size.
 */
static size_t place_of(ilap_flatbuffer *fb, size_t table, size_t field) {
    if (!table) return 0;
    size_t offsets = table - (size_t)(int32_t)number_at(fb, table, 4), entry = 4 + 2 * field,
           offset = entry < number_at(fb, offsets, 2) ? number_at(fb, offsets + entry, 2) : 0;
    return offset ? table + offset : 0;
}

uint64_t ilap_fb_number(ilap_flatbuffer *fb, size_t table, size_t field, size_t size) {
    size_t at = place_of(fb, table, field);
    return at ? number_at(fb, at, size) : 0;
}

size_t ilap_fb_child(ilap_flatbuffer *fb, size_t table, size_t field) {
    size_t at = place_of(fb, table, field);
    return at ? follow(fb, at) : 0;
}

size_t ilap_fb_count(ilap_flatbuffer *fb, size_t vector) {
    size_t count = vector ? number_at(fb, vector, 4) : 0;
    if (count) number_at(fb, vector + 4 * count, 4);
    return fb->broken ? 0 : count;
}

size_t ilap_fb_item(ilap_flatbuffer *fb, size_t vector, size_t index) {
    return follow(fb, vector + 4 + 4 * index);
}

const char *ilap_fb_string(ilap_flatbuffer *fb, size_t string) {
    if (!string) return "";
    bool is_ended = number_at(fb, string + 4 + number_at(fb, string, 4), 1) == 0;
    fb->broken |= !is_ended;
    return fb->broken ? "" : (const char *)fb->file.data + string + 4;
}

const char *ilap_fb_name(ilap_arena *arena, ilap_flatbuffer *fb, size_t string) {
    enum { LONGEST_NAME = 4096 };
    const char *text = ilap_fb_string(fb, string);
    return ilap_strndup(arena, text, strnlen(text, LONGEST_NAME));
}

uint64_t ilap_fb_value(ilap_flatbuffer *fb, size_t vector, size_t index, size_t size) {
    return vector && index < number_at(fb, vector, 4)
               ? number_at(fb, vector + 4 + index * size, size)
               : 0;
}

ilap_bytes ilap_fb_part(ilap_flatbuffer *fb, uint64_t offset, uint64_t size) {
    fb->broken |= offset > fb->file.size || size > fb->file.size - offset;
    return fb->broken ? (ilap_bytes){fb->file.data, 0} : (ilap_bytes){fb->file.data + offset, size};
}

ilap_bytes ilap_fb_bytes(ilap_flatbuffer *fb, size_t vector) {
    return ilap_fb_part(fb, vector ? vector + 4 : 0, vector ? number_at(fb, vector, 4) : 0);
}

size_t ilap_fb_count_of(ilap_flatbuffer *fb, size_t table, size_t field) {
    return ilap_fb_count(fb, ilap_fb_child(fb, table, field));
}

size_t ilap_fb_item_of(ilap_flatbuffer *fb, size_t table, size_t field, uint64_t index) {
    size_t vector = ilap_fb_child(fb, table, field);
    return index < ilap_fb_count(fb, vector) ? ilap_fb_item(fb, vector, index) : 0;
}

int32_t ilap_fb_integer_of(ilap_flatbuffer *fb, size_t table, size_t field, size_t index) {
    return (int32_t)ilap_fb_value(fb, ilap_fb_child(fb, table, field), index, 4);
}

double ilap_fb_count_weights(ilap_flatbuffer *fb, size_t table, size_t field) {
    size_t rank = ILAP_MIN(ilap_fb_count_of(fb, table, field), ILAP_MAX_RANK);
    double values = rank > 1;
    for (size_t axis = 0; axis < rank; axis++) values *= ilap_fb_integer_of(fb, table, field, axis);
    return values;
}
