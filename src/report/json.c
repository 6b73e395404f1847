#include "report/json.h"

#include "result/json.h"

#include <stdio.h>
#include <stdlib.h>

static int append(const char *bytes, size_t size, void *out) {
    ilap_buffer_add(out, bytes, size);
    return 0;
}

/* Jansson writes 0.1 as 0.10000000000000001 unless it is given the digits that suffice. */
static void write_plain(ilap_buffer *out, const json_t *value) {
    if (json_is_integer(value)) {
        ilap_buffer_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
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

void ilap_report_json(ilap_buffer *out, const json_t *result) {
    write_value(out, (json_t *)result, 0);
    ilap_buffer_puts(out, "\n");
}
