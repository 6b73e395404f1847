#include "result/json.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"

static void *allocate_or_end(size_t size) {
    void *memory = malloc(size);
    if (!memory) ilap_out_of_memory();
    return memory;
}

void ilap_json_install(void) { json_set_alloc_funcs(allocate_or_end, free); }

json_t *ilap_json_text(const char *text) {
    if (!text) return NULL;
    ilap_arena arena = {0};
    json_t *value = json_string(ilap_valid_utf8(&arena, text));
    ilap_arena_free(&arena);
    return value;
}

json_t *ilap_json_number(double value) {
    if (fabs(value) < 0x1p63 && value == trunc(value)) return json_integer((json_int_t)value);
    return isfinite(value) ? json_real(value) : NULL;
}

void ilap_json_set(json_t *object, const char *key, json_t *value) {
    ilap_arena arena = {0};
    if (value) json_object_set_new(object, ilap_valid_utf8(&arena, key), value);
    ilap_arena_free(&arena);
}

const char *ilap_json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static const char *dump(ilap_arena *arena, const json_t *value, size_t flags) {
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | flags);
    const char *text = dumped ? ilap_strdup(arena, dumped) : NULL;
    free(dumped);
    return text;
}

const char *ilap_json_pack(ilap_arena *arena, json_t *value) {
    const char *packed = dump(arena, value, 0);
    json_decref(value);
    return packed;
}

json_t *ilap_json_unpack(const char *packed) {
    return packed ? json_loads(packed, JSON_DECODE_ANY, NULL) : NULL;
}

/* A copy in which 2.0 is 2, as we write it. */
static json_t *with_plain_numbers(const json_t *value) {
    json_t *copy = json_is_real(value) ? ilap_json_number(json_real_value(value))
                                       : json_copy((json_t *)value),
           *member;
    const char *key;
    json_object_foreach ((json_t *)value, key, member)
        json_object_set_new(copy, key, with_plain_numbers(member));
    ILAP_EACH_JSON (item, value) json_array_set_new(copy, item_index, with_plain_numbers(item));
    return copy;
}

const char *ilap_json_as_text(ilap_arena *arena, const json_t *value) {
    if (json_is_string(value)) return ilap_strdup(arena, json_string_value(value));
    json_t *plain = with_plain_numbers(value);
    const char *text = dump(arena, plain, JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
    json_decref(plain);
    return text;
}

static int append(const char *bytes, size_t size, void *out) {
    ilap_buffer_add(out, bytes, size);
    return 0;
}

/* Jansson writes 0.1 as 0.10000000000000001 unless it is given the digits that suffice. */
static void write_plain(ilap_buffer *out, const json_t *value) {
    if (json_is_integer(value)) {
        ilap_buffer_printf(out, "%lld", (long long)json_integer_value(value));
        return;
    }
    int digits = 15;
    for (char text[40]; json_is_real(value) && digits < 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, json_real_value(value));
        if (strtod(text, NULL) == json_real_value(value)) break;
    }
    json_dump_callback(value, append, out, (size_t)(JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits)));
}

static bool is_container(const json_t *value) {
    return json_is_object(value) || json_is_array(value);
}

/* Plain values, or an object of a few members with nothing deeper than arrays of those. */
static bool fits_one_line(json_t *value) {
    if (!json_is_object(value)) return !is_container(json_array_get(value, 0));
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        if (json_is_object(member) || !fits_one_line(member)) return false;
    }
    return json_object_size(value) <= 3;
}

static void start_member(ilap_buffer *out, bool first, bool one_line, int depth) {
    if (one_line)
        ilap_buffer_puts(out, first ? "" : ", ");
    else
        ilap_buffer_printf(out, "%s\n%*s", first ? "" : ",", 2 * depth, "");
}

static void write_value(ilap_buffer *out, json_t *value, int depth) {
    if (!is_container(value)) {
        write_plain(out, value);
        return;
    }
    bool one_line = fits_one_line(value), first = true;
    const char *key;
    json_t *member;
    ilap_buffer_puts(out, json_is_array(value) ? "[" : "{");
    ILAP_EACH_JSON (item, value) {
        start_member(out, item_index == 0, one_line, depth + 1);
        write_value(out, item, depth + 1);
    }
    json_object_foreach (value, key, member) {
        json_t *name = json_string(key);
        start_member(out, first, one_line, depth + 1);
        write_plain(out, name);
        json_decref(name);
        ilap_buffer_puts(out, ": ");
        write_value(out, member, depth + 1);
        first = false;
    }
    start_member(out, true, one_line, depth);
    ilap_buffer_puts(out, json_is_array(value) ? "]" : "}");
}

void ilap_lay_out_json(ilap_buffer *out, json_t *json) {
    write_value(out, json, 0);
    ilap_buffer_puts(out, "\n");
}
