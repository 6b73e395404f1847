#include "result/json.h"

#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

json_t *ilap_json_numbers(const ilap_numbers *values) {
    json_t *array = json_array();
    ILAP_EACH (value, values)
        json_array_append_new(array, isnan(*value) ? json_null() : ilap_json_number(*value));
    return array;
}

json_t *ilap_json_strings(const ilap_strings *strings) {
    json_t *array = json_array();
    ILAP_EACH (text, strings) json_array_append_new(array, ilap_json_text(*text));
    return array;
}

json_t *ilap_set(json_t *object, const char *key, json_t *value) {
    if (!value) return NULL;
    ilap_arena arena = {0};
    bool set = json_object_set_new(object, ilap_valid_utf8(&arena, key), value) == 0;
    ilap_arena_free(&arena);
    return set ? value : NULL;
}

void ilap_set_text(json_t *object, const char *key, const char *text) {
    ilap_set(object, key, ilap_json_text(text));
}

void ilap_set_number(json_t *object, const char *key, double value) {
    ilap_set(object, key, ilap_json_number(value));
}

void ilap_set_positive(json_t *object, const char *key, double value) {
    if (value > 0) ilap_set_number(object, key, value);
}

void ilap_set_estimate(json_t *object, const char *value_key, ilap_estimate estimate) {
    ilap_set_number(object, value_key, estimate.value);
    if (!ilap_has_interval(estimate)) return;
    ilap_set_number(object, "low", estimate.low);
    ilap_set_number(object, "high", estimate.high);
}

json_t *ilap_add_object(json_t *object, const char *key) {
    json_t *array = json_object_get(object, key), *added = json_object();
    if (!array) array = ilap_set(object, key, json_array());
    return json_array_append_new(array, added) == 0 ? added : NULL;
}

json_t *ilap_get(const json_t *object, const char *path) {
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)(dot - path), path);
        object = json_object_get(object, key);
    }
    return json_object_get(object, path);
}

const char *ilap_get_text(const json_t *object, const char *path) {
    return json_string_value(ilap_get(object, path));
}

double ilap_get_number(const json_t *object, const char *path) {
    const json_t *value = ilap_get(object, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *ilap_json_as_text(ilap_arena *arena, const json_t *value) {
    if (!value || json_is_string(value)) return json_string_value(value);
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS |
                                         JSON_REAL_PRECISION(15));
    const char *text = ilap_strdup(arena, dumped ? dumped : "");
    free(dumped);
    return text;
}

const char *ilap_join_json(ilap_arena *arena, const json_t *array, const char *separator) {
    ilap_strings texts = {0};
    ILAP_EACH_JSON (item, array)
        if (json_is_string(item)) ILAP_PUSH(arena, &texts, json_string_value(item));
    return texts.count ? ilap_join(arena, &texts, separator) : NULL;
}

typedef struct {
    double size;
    size_t index;
} ranked;

static int by_size(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    if (a->size != b->size) return a->size > b->size ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

ilap_ranking ilap_rank_by(ilap_arena *arena, const json_t *array, const char *path) {
    ilap_ranking ranking = {0};
    ranked *order = ILAP_NEW(arena, ranked, json_array_size(array));
    ILAP_EACH_JSON (item, array)
        order[item_index] = (ranked){fabs(json_number_value(ilap_get(item, path))), item_index};
    qsort(order, json_array_size(array), sizeof *order, by_size);
    for (size_t i = 0; i < json_array_size(array); i++)
        ILAP_PUSH(arena, &ranking, json_array_get(array, order[i].index));
    return ranking;
}

bool ilap_is(const json_t *object, const char *path, const char *text) {
    return ilap_equal(ilap_get_text(object, path), text);
}

ilap_estimate ilap_get_estimate(const json_t *object, const char *value_key) {
    return (ilap_estimate){ilap_get_number(object, value_key), ilap_get_number(object, "low"),
                           ilap_get_number(object, "high")};
}

void ilap_warn(json_t *result, const char *code, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ILAP_EACH_JSON (warning, ilap_get(result, "warnings"))
        if (ilap_is(warning, "message", message)) return;
    json_t *warning = ilap_add_object(result, "warnings");
    ilap_set_text(warning, "code", code);
    ilap_set_text(warning, "message", message);
}

bool ilap_variant_is_ok(const json_t *variant) { return ilap_is(variant, "status", "ok"); }

bool ilap_is_a_baseline(const json_t *result, const json_t *variant) {
    ILAP_EACH_JSON (other, ilap_get(result, "variants"))
        if (ilap_is(other, "speedup.baseline", ilap_get_text(variant, "name"))) return true;
    return false;
}

json_t *ilap_find_variant(const json_t *result, const char *name) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (ilap_is(variant, "name", name)) return variant;
    return NULL;
}

double ilap_timed_steps(const json_t *variant) {
    const json_t *first = json_array_get(ilap_get(variant, "launches"), 0);
    return ilap_get_number(json_array_get(ilap_get(first, "blocks"), 0), "steps");
}

json_t *ilap_effective(const json_t *owner, const char *setting) {
    return json_object_get(json_object_get(ilap_get(owner, "settings"), setting), "effective");
}
