#include "requests/fields.h"

#include <string.h>
#include <strings.h>

#include "core/base/buffer.h"
#include "core/base/suggest.h"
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

static const char *find_name(const ilap_strings *names, const char *wanted) {
    ILAP_EACH (name, names)
        if (strcasecmp(*name, wanted) == 0) return *name;
    return NULL;
}

static bool choose_usual(ilap_arena *arena, const ilap_strings *names, ilap_strings *fields) {
    static const char *const usual[][2] = {{"text", "text_pair"},
                                           {"sentence1", "sentence2"},
                                           {"premise", "hypothesis"},
                                           {"question", "context"},
                                           {"query", "passage"},
                                           {"query", "document"},
                                           {"text"},
                                           {"prompt"},
                                           {"sentence"},
                                           {"question"},
                                           {"query"},
                                           {"input"},
                                           {"inputs"},
                                           {"content"}};
    for (size_t i = 0; i < ILAP_COUNT(usual) && !fields->count; i++) {
        const char *first = find_name(names, usual[i][0]),
                   *second = usual[i][1] ? find_name(names, usual[i][1]) : NULL;
        if (!first || (usual[i][1] && !second)) continue;
        ILAP_PUSH(arena, fields, first);
        if (second) ILAP_PUSH(arena, fields, second);
    }
    return fields->count;
}

static bool choose_asked(ilap_arena *arena, const ilap_request_set *set, const ilap_strings *names,
                         const char *asked, ilap_strings *fields, ilap_error *error) {
    ilap_strings parts =
        ilap_contains(names, asked) ? (ilap_strings){&asked, 1, 0} : ilap_split(arena, asked, ',');
    if (parts.count > 2)
        return ILAP_FAIL(error, "--field takes one name or a pair, not '%s'", asked);
    ILAP_EACH (part, &parts) {
        const char *name = ilap_trim(arena, *part);
        ILAP_PUSH(arena, fields, name);
        if (ilap_contains(names, name)) continue;
        ilap_error_set(error, "--field: %s has no field '%s'", ilap_name_request(arena, set, 0),
                       name);
        return ilap_hint_names(error, name, names, "Its fields are");
    }
    return true;
}

bool ilap_choose_text_fields(ilap_arena *arena, const ilap_request_set *set, const char *asked,
                             ilap_strings *fields, ilap_error *error) {
    json_t *record = ilap_read_record(set, 0, error), *value;
    ilap_strings names = {0}, texts = {0}, cells = {0}, files = {0};
    const char *key;
    if (!record) return false;
    json_object_foreach (record, key, value) {
        json_t *typed = ilap_typed_value(set, value);
        const char *name = ilap_strdup(arena, key), *text = json_string_value(typed);
        ILAP_PUSH(arena, &names, name);
        if (json_is_string(value)) ILAP_PUSH(arena, &cells, name);
        if (text) ILAP_PUSH(arena, &texts, name);
        if (text && ilap_kind_of_file(text) && ilap_file_named_in(arena, set, text))
            ILAP_PUSH(arena, &files, name);
        json_decref(typed);
    }
    json_decref(record);
    *fields = (ilap_strings){0};
    if (asked) return choose_asked(arena, set, &names, asked, fields, error);
    if (files.count != 1 && choose_usual(arena, &cells, fields)) return true;
    *fields = files.count == 1 ? files : texts;
    /* A table with no heading would lose its first request to it. */
    if (fields->count == 1 && set->separator && names.count == 1 &&
        strpbrk(names.items[0], " ./")) {
        ilap_error_set(error, "%s starts with '%.60s', which may be a heading or a request",
                       set->path, names.items[0]);
        return ILAP_HINT(error,
                         "Name the column with --field, or add a first line that says 'text'.");
    }
    if (fields->count < 2) return true;
    ilap_error_set(error, "%s has text in several fields: '%s'", set->path,
                   ilap_join(arena, &texts, "', '"));
    return ILAP_HINT(error, "Choose one with --field, or a pair with --field A,B.");
}

const char *ilap_file_named_in(ilap_arena *arena, const ilap_request_set *set, const char *name) {
    const char *beside =
        *name == '/' ? name : ilap_path_join(arena, ilap_path_folder(arena, set->path), name);
    return ilap_is_file(beside) ? beside : ilap_is_file(name) ? name : NULL;
}

const char *ilap_text_in(const json_t *record, const char *field, ilap_error *error) {
    const json_t *value = json_object_get(record, field);
    if (!json_is_string(value))
        ilap_error_set(error, value ? "its field '%s' is not text" : "it has no field '%s'", field);
    return json_string_value(value);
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
