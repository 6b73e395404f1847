#include "requests/fields.h"

#include <string.h>
#include <strings.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "core/tensor/convert.h"

json_t *ilap_typed_value(const ilap_request_set *set, json_t *value) {
    if (!set->separator || !json_is_string(value)) return json_incref(value);
    ilap_arena arena = {0};
    const char *text = json_string_value(value);
    ilap_error ignored;
    int64_t whole;
    double real;
    json_t *typed = *text == '[' ? json_loads(text, 0, NULL) : NULL;
    /* With semicolons between cells, a comma is a decimal point. */
    if (set->separator == ';') text = ilap_replace_char(&arena, text, ',', '.');
    if (ilap_parse_integer(text, &whole, &ignored))
        typed = json_integer(whole);
    else if (ilap_parse_real(text, &real, &ignored))
        typed = json_real(real);
    else if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        typed = json_boolean(strcasecmp(text, "true") == 0);
    ilap_arena_free(&arena);
    return typed ? typed : json_incref(value);
}

const char *ilap_file_named_in(ilap_arena *arena, const ilap_request_set *set, const char *name) {
    const char *beside = ilap_path_is_absolute(name)
                             ? name
                             : ilap_path_join(arena, ilap_path_folder(arena, set->path), name);
    return ilap_is_file(beside) ? beside : ilap_is_file(name) ? name : NULL;
}

typedef ILAP_LIST(const json_t *) leaves;

static bool gather(ilap_arena *arena, const json_t *value, const ilap_tensor *tensor, size_t axis,
                   leaves *found) {
    if (axis == tensor->rank) ILAP_PUSH(arena, found, value);
    if (axis == tensor->rank) return !json_is_array(value);
    bool is_even = json_is_array(value) && json_array_size(value) == (size_t)tensor->shape[axis];
    for (size_t i = 0; is_even && i < json_array_size(value); i++)
        is_even = gather(arena, json_array_get(value, i), tensor, axis + 1, found);
    return is_even;
}

static int32_t type_for(const leaves *values) {
    int32_t type = ILAP_INT64;
    ILAP_EACH (value, values)
        if (!json_is_integer(*value))
            type = json_is_string(*value)    ? ILAP_STRING
                   : json_is_boolean(*value) ? ILAP_BOOL
                                             : ILAP_FLOAT32;
    return type;
}

static bool refuse_value(const json_t *value, int32_t type, ilap_error *error) {
    char shown[64] = "";
    size_t size = json_dumpb(value, shown, sizeof shown - 1, JSON_ENCODE_ANY | JSON_COMPACT);
    return ILAP_FAIL(error, "%s is no %s",
                     size < sizeof shown     ? shown
                     : json_is_string(value) ? "a text"
                                             : "an object",
                     ilap_type_of(type)->name);
}

bool ilap_tensor_from_json(ilap_arena *arena, const json_t *value, int32_t type,
                           ilap_tensor *tensor, ilap_error *error) {
    leaves values = {0};
    ilap_buffer texts = {.arena = arena};
    *tensor = (ilap_tensor){.name = ""};
    for (const json_t *part = value; json_is_array(part) && tensor->rank < ILAP_MAX_RANK;
         part = json_array_get(part, 0))
        tensor->shape[tensor->rank++] = (int64_t)json_array_size(part);
    if (!gather(arena, value, tensor, 0, &values))
        return ILAP_FAIL(error, "its rows differ in length");
    tensor->type = type ? type : type_for(&values);
    if (!ilap_tensor_allocate(arena, tensor, error)) return false;
    size_t step = ilap_type_of(tensor->type)->kind == ILAP_KIND_COMPLEX ? 2 : 1;
    ILAP_EACH (leaf, &values) {
        ilap_number number =
            json_is_real(*leaf)
                ? ilap_real_number(json_real_value(*leaf))
                : ilap_whole_number(json_is_true(*leaf) ? 1 : json_integer_value(*leaf));
        bool fits = tensor->type == ILAP_STRING
                        ? json_is_string(*leaf)
                        : (json_is_number(*leaf) || json_is_boolean(*leaf)) &&
                              ilap_type_can_hold(tensor->type, number);
        if (!fits) return refuse_value(*leaf, tensor->type, error);
        if (tensor->type == ILAP_STRING)
            ilap_buffer_add(&texts, json_string_value(*leaf), json_string_length(*leaf) + 1);
        else
            ilap_set_value(tensor, step * ILAP_INDEX(leaf, &values), number);
    }
    if (texts.size) tensor->data = texts.data, tensor->size_bytes = texts.size;
    return true;
}
