#include "saved/schema.h"

#include "base/buffer.h"
#include "base/text.h"
#include "model/places.h"
#include "platform/files.h"
#include "result/json.h"
#include "saved/quoted.h"

typedef struct {
    const json_t *root, *definitions;
    ilap_buffer path;
    ilap_error *error;
} checker;

/* A schema's keywords, looked up once for all the items of an array. */
typedef struct {
    const json_t *type, *choices, *least, *most, *required, *needs, *properties, *others, *items;
} rules;

static rules read_rules(const checker *c, const json_t *schema) {
    const char *reference = json_string_value(json_object_get(schema, "$ref"));
    if (reference)
        schema = ilap_equal(reference, "#")
                     ? c->root
                     : json_object_get(c->definitions, ilap_path_name(reference));
    return (rules){ilap_get(schema, "type"),       ilap_get(schema, "enum"),
                   ilap_get(schema, "minimum"),    ilap_get(schema, "maximum"),
                   ilap_get(schema, "required"),   ilap_get(schema, "dependentRequired"),
                   ilap_get(schema, "properties"), ilap_get(schema, "additionalProperties"),
                   ilap_get(schema, "items")};
}

static bool has_type(const json_t *value, const json_t *type) {
    static const char *const names[] = {
        [JSON_OBJECT] = "object",  [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "number", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",  [JSON_NULL] = "null"};
    ILAP_EACH_JSON (one, type)
        if (has_type(value, one)) return true;
    return !type || ilap_equal(json_string_value(type), names[json_typeof(value)]);
}

/* The path is built from the inside out, and only on failure. */
static bool blame(checker *c, const char *step) {
    const char *inner = ilap_strdup(c->path.arena, ilap_buffer_text(&c->path));
    ilap_buffer_truncate(&c->path, 0);
    ilap_buffer_printf(&c->path, "%s%s%s", step, *inner && *inner != '[' ? "." : "", inner);
    return false;
}

static bool has_all(checker *c, const json_t *object, const json_t *names) {
    ILAP_EACH_JSON (name, names)
        if (!json_object_get(object, json_string_value(name)))
            return ILAP_FAIL(c->error, "is missing") || blame(c, json_string_value(name));
    return true;
}

/* The number in a string that stands where none may; otherwise NULL. */
static json_t *mend(const json_t *value, const rules *r) {
    return json_is_string(value) && !has_type(value, r->type) ? ilap_unquote(value) : NULL;
}

static bool check(checker *c, json_t *value, const rules *r) {
    if (!has_type(value, r->type))
        return ILAP_FAIL(c->error, "should be of type %s",
                         json_is_array(r->type) ? ilap_join_json(c->path.arena, r->type, " or ")
                                                : json_string_value(r->type));
    if (json_is_number(value) &&
        ((r->least && json_number_value(value) < json_number_value(r->least)) ||
         (r->most && json_number_value(value) > json_number_value(r->most))))
        return ILAP_FAIL(c->error, "cannot be %g", json_number_value(value));
    bool is_listed = !r->choices;
    ILAP_EACH_JSON (choice, r->choices) is_listed |= json_equal(choice, value);
    if (!is_listed)
        return ILAP_FAIL(c->error, "should be one of %s",
                         ilap_join_json(c->path.arena, r->choices, ", "));

    rules inner = json_is_array(value) ? read_rules(c, r->items) : (rules){0};
    ILAP_EACH_JSON (item, r->items ? value : NULL) {
        json_t *number = mend(item, &inner);
        if (number) json_array_set_new(value, item_index, number);
        if (!check(c, number ? number : item, &inner))
            return blame(c, ilap_format(c->path.arena, "[%zu]", item_index));
    }
    if (!json_is_object(value)) return true;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        const json_t *schema = json_object_get(r->properties, key);
        inner = read_rules(c, schema ? schema : r->others);
        if (!has_all(c, value, json_object_get(r->needs, key))) return false;
        json_t *number = mend(member, &inner);
        if (number) json_object_set_new(value, key, number);
        if (!check(c, number ? number : member, &inner)) return blame(c, key);
    }
    return has_all(c, value, r->required);
}

bool ilap_check_schema(json_t *result, ilap_error *error) {
    ilap_arena arena = {0};
    const char *path = ilap_own_file(&arena, "schema/result.schema.json", error);
    json_t *schema = path ? json_load_file(path, 0, NULL) : NULL;
    if (path && !schema) ilap_error_set(error, "inferlap's own %s cannot be read", path);
    checker c = {schema, json_object_get(schema, "$defs"), {.arena = &arena}, error};
    rules top = read_rules(&c, schema);
    bool sound = schema && check(&c, result, &top);
    if (schema && !sound)
        ilap_error_set(error, "%s %s", ilap_buffer_text(&c.path),
                       ilap_strdup(&arena, error->message));
    json_decref(schema);
    ilap_arena_free(&arena);
    return sound;
}
