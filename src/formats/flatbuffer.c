#include "formats/flatbuffer.h"

#include <string.h>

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
