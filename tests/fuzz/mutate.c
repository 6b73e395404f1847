/* Changes that keep a format's outer structure whole. */
#include "fuzz.h"

#include <jansson.h>
#include <string.h>

#include "core/base/random.h"
#include "core/tensor/protobuf.h"
#include "result/json.h"

typedef struct {
    json_t *parent, *value;
    const char *key; /* NULL in an array */
    size_t index;
} place;
typedef ILAP_LIST(place) places;

/* Of a long array only the ends, or samples would outnumber all else. */
static void list_places(ilap_arena *arena, json_t *value, places *found) {
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        ILAP_PUSH(arena, found, {value, member, key});
        list_places(arena, member, found);
    }
    ILAP_EACH_JSON (item, value) {
        if (item_index > 1 && item_index + 1 < json_array_size(value)) continue;
        ILAP_PUSH(arena, found, {value, item, NULL, item_index});
        list_places(arena, item, found);
    }
}

static json_t *odd_value(const json_t *old, const places *all, ilap_random *random) {
    static const double numbers[] = {0,    1,   -1,   0.5,  2,     1e-300,
                                     1e-9, 1e9, 1e15, 9e18, 1e300, -1e300};
    static const char *const texts[] = {"",
                                        "ok",
                                        "failed",
                                        "run",
                                        "idle",
                                        "phases",
                                        "profile",
                                        "dispatch",
                                        "suite",
                                        "diff",
                                        "devices",
                                        "span",
                                        "gap",
                                        "mark",
                                        "faster",
                                        "slower",
                                        "<script>\033[2J%s%n"};
    if (ilap_random_below(random, 4) == 0)
        return json_deep_copy(all->items[ilap_random_below(random, all->count)].value);
    if (json_is_number(old))
        return json_real(numbers[ilap_random_below(random, ILAP_COUNT(numbers))]);
    if (json_is_string(old))
        return json_string(texts[ilap_random_below(random, ILAP_COUNT(texts))]);
    return json_is_array(old) ? json_array() : json_is_object(old) ? json_object() : json_null();
}

bool fuzz_mutate_json(ilap_buffer *data, ilap_random *random) {
    json_t *root = json_loadb(ilap_buffer_text(data), data->size, 0, NULL);
    places all = {0};
    list_places(data->arena, root, &all);
    if (all.count) {
        place at = all.items[ilap_random_below(random, all.count)];
        uint64_t how = ilap_random_below(random, 5);
        if (how < 2 && at.key)
            json_object_del(at.parent, at.key);
        else if (how == 0)
            json_array_remove(at.parent, at.index);
        else if (how == 1)
            json_array_append_new(at.parent, json_deep_copy(at.value));
        else if (at.key)
            json_object_set_new(at.parent, at.key, odd_value(at.value, &all, random));
        else
            json_array_set_new(at.parent, at.index, odd_value(at.value, &all, random));
        ilap_buffer_truncate(data, 0);
        ilap_buffer_puts(data, ilap_json_as_text(data->arena, root));
    }
    json_decref(root);
    return all.count;
}

static void put_varint(ilap_buffer *out, uint64_t value) {
    do ilap_buffer_add(out, &(uint8_t){(uint8_t)(value | (value > 0x7F ? 0x80 : 0))}, 1);
    while (value >>= 7);
}

static void put_field(ilap_buffer *out, const ilap_pb_field *field) {
    put_varint(out, field->number << 3 | (uint64_t)field->wire_type);
    if (field->wire_type == ILAP_PB_VARINT) {
        put_varint(out, field->value);
        return;
    }
    if (field->wire_type == ILAP_PB_BYTES) put_varint(out, field->bytes.size);
    ilap_buffer_add(out, field->bytes.data, field->bytes.size);
}

/* Drops, repeats or changes one field, at any depth, and mends the lengths round it. */
bool fuzz_mutate_protobuf(ilap_buffer *data, ilap_random *random) {
    static const uint64_t numbers[] = {
        0, 1, 2, 3, 7, 8, 9, 16, 128, INT32_MAX, 1ULL << 62, INT64_MAX, 1ULL << 63, UINT64_MAX};
    ILAP_LIST(ilap_pb_field) fields = {0};
    ilap_pb_reader reader = {.rest = {(const uint8_t *)data->data, data->size}};
    for (ilap_pb_field field; ilap_pb_next(&reader, &field);)
        ILAP_PUSH(data->arena, &fields, field);
    if (reader.broken || !fields.count) return false;
    ilap_buffer out = {.arena = data->arena}, inner = out;
    ilap_pb_field *chosen = &fields.items[ilap_random_below(random, fields.count)];
    uint64_t how = ilap_random_below(random, 10);
    chosen->value = numbers[ilap_random_below(random, ILAP_COUNT(numbers))];
    ilap_buffer_add(&inner, chosen->bytes.data, chosen->bytes.size);
    if (how > 1 && chosen->wire_type == ILAP_PB_BYTES && fuzz_mutate_protobuf(&inner, random))
        chosen->bytes = (ilap_bytes){(const uint8_t *)inner.data, inner.size};
    ILAP_EACH (field, &fields) {
        if (field != chosen || how != 0) put_field(&out, field);
        if (field == chosen && how == 1) put_field(&out, field);
    }
    *data = out;
    return true;
}
