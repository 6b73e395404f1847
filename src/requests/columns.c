#include "requests/columns.h"

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "requests/fields.h"

static int32_t type_of_value(const ilap_request_set *set, json_t *value) {
    ilap_arena scratch = {0};
    json_t *typed = ilap_typed_value(set, value);
    ilap_tensor tensor;
    ilap_error ignored;
    bool is_tensor = typed && ilap_tensor_from_json(&scratch, typed, 0, &tensor, &ignored);
    json_decref(typed);
    ilap_arena_free(&scratch);
    return is_tensor ? tensor.type : 0;
}

static bool is_number(int32_t type) { return type == ILAP_INT64 || type == ILAP_FLOAT32; }

static const char *describe(int32_t type) {
    return !type                 ? "nothing"
           : is_number(type)     ? "a number"
           : type == ILAP_STRING ? "text"
                                 : "true or false";
}

static bool refuse(ilap_arena *arena, const ilap_request_set *set, size_t index,
                   const ilap_column *column, int32_t type, ilap_error *error) {
    ilap_error_set(error, "%s: it has %s for '%s', and %s has %s",
                   ilap_name_request(arena, set, index), describe(type), column->name,
                   ilap_name_request(arena, set, 0), describe(column->type));
    return ILAP_HINT(error, "If the request is a text or a file, name that with --field. Fields "
                            "such as this one are then left out.");
}

static bool add_record(ilap_arena *arena, const ilap_request_set *set, size_t index, json_t *record,
                       bool are_extras, ilap_columns *columns, ilap_error *error) {
    const char *key;
    json_t *value;
    ILAP_EACH (column, columns) {
        int32_t type = type_of_value(set, json_object_get(record, column->name));
        json_object_del(record, column->name);
        if (type == column->type) continue;
        /* Many programs write 1.0 as 1. */
        bool are_numbers = is_number(type) && is_number(column->type);
        if (!are_numbers && !are_extras) return refuse(arena, set, index, column, type, error);
        column->type = are_numbers ? ILAP_FLOAT32 : 0;
    }
    json_object_foreach (record, key, value) {
        int32_t type = type_of_value(set, value);
        if (!index) ILAP_PUSH(arena, columns, {ilap_strdup(arena, key), type});
        if (index && type && !are_extras)
            return refuse(arena, set, index, &(ilap_column){key}, type, error);
    }
    return true;
}

bool ilap_type_columns(ilap_arena *arena, const ilap_request_set *set, bool are_extras,
                       ilap_columns *columns, ilap_error *error) {
    bool sound = true;
    for (size_t i = 0; sound && i < set->places.count; i++) {
        if (ilap_interrupted()) return ILAP_FAIL(error, "interrupted");
        json_t *record = ilap_read_record(set, i, error);
        sound = record && add_record(arena, set, i, record, are_extras, columns, error);
        json_decref(record);
    }
    return sound;
}

int32_t ilap_type_of_column(const ilap_columns *columns, const char *name) {
    ILAP_EACH (column, columns)
        if (ilap_equal(column->name, name)) return column->type;
    return 0;
}
