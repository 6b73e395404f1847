#include "result/read.h"

#include "core/base/text.h"
#include "result/fields.h"
#include "result/json.h"

json_t *ilap_unquote(const json_t *value) {
    const char *text = json_string_value(value);
    json_t *number = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (json_is_number(number)) return number;
    json_decref(number);
    return NULL;
}

/* One out of the setting's range is an adapter's own words, and was saved as text. */
static json_t *number_for(const ilap_setting *setting, const json_t *value) {
    json_t *number = ilap_unquote(value);
    double size = json_number_value(number);
    bool is_unbounded = setting->least == setting->most;
    if (is_unbounded || (size >= setting->least && size <= setting->most)) return number;
    json_decref(number);
    return NULL;
}

/* A sweep is an array, and a keyed setting an object. */
static void unquote_member(const ilap_setting *setting, json_t *holder, const char *key) {
    json_t *value = json_object_get(holder, key), *member, *number;
    const char *inner;
    json_object_foreach (value, inner, member) unquote_member(setting, value, inner);
    ILAP_EACH_JSON (item, value)
        if ((number = number_for(setting, item))) json_array_set_new(value, item_index, number);
    if ((number = number_for(setting, value))) json_object_set_new(holder, key, number);
}

static bool is_numeric(const ilap_setting *setting) {
    ilap_value_type type = setting->type;
    return type == ILAP_VALUE_INTEGER || type == ILAP_VALUE_REAL || type == ILAP_VALUE_DURATION ||
           type == ILAP_VALUE_PERCENT || type == ILAP_VALUE_SIZE;
}

static void unquote_owner(json_t *owner) {
    ILAP_EACH_SETTING (setting) {
        json_t *entry = json_object_get(json_object_get(owner, "settings"), setting->name);
        if (!entry || !is_numeric(setting)) continue;
        unquote_member(setting, entry, "requested");
        unquote_member(setting, entry, "effective");
    }
}

/* A setting's value may be of any type, so these go by the settings' own tables. */
static void unquote_settings(json_t *result) {
    unquote_owner(result);
    ILAP_EACH_JSON (variant, json_object_get(result, "variants")) unquote_owner(variant);
    ILAP_EACH_JSON (job, json_object_get(result, "jobs"))
        unquote_settings(json_object_get(job, "result"));
}

typedef struct {
    ilap_result *result;
    ilap_buffer *path; /* of the field that is wrong */
    ilap_error *error;
} reader;

/* The path is built from the inside out, and only on failure. Always false. */
static bool blame(const reader *r, const char *step) {
    const char *inner = ilap_strdup(r->path->arena, ilap_buffer_text(r->path));
    ilap_buffer_truncate(r->path, 0);
    ilap_buffer_printf(r->path, "%s%s%s", step, *inner && *inner != '[' ? "." : "", inner);
    return false;
}

static bool expect(const reader *r, const ilap_form *form, bool holds, const char *type) {
    return holds ||
           ILAP_FAIL(r->error, "should be of type %s%s", type, form->may_be_null ? " or null" : "");
}

static bool require(const reader *r, const json_t *object, const char *key) {
    return json_object_get(object, key) || ILAP_FAIL(r->error, "is missing") || blame(r, key);
}

static bool read_number(const reader *r, const ilap_form *form, const json_t *json,
                        double *number) {
    json_t *unquoted = ilap_unquote(json);
    bool is_number = unquoted || json_is_number(json);
    *number = json_number_value(unquoted ? unquoted : json);
    json_decref(unquoted);
    return expect(r, form, is_number, "number") &&
           (form->most == 0 || (*number >= form->least && *number <= form->most) ||
            ILAP_FAIL(r->error, "cannot be %g", *number));
}

static bool read_choice(const reader *r, const ilap_form *form, const json_t *json, int *choice) {
    for (*choice = 0; form->choices[*choice]; ++*choice)
        if (ilap_equal(json_string_value(json), form->choices[*choice])) return true;
    ilap_strings all = {(const char **)form->choices, (size_t)*choice, 0};
    return ILAP_FAIL(r->error, "should be one of %s", ilap_join(r->path->arena, &all, ", "));
}

static bool read_value(const reader *r, const ilap_form *form, json_t *json, ilap_value *value) {
    json_t *number = form->item ? ilap_unquote(json) : NULL;
    value->json = ilap_json_pack(r->result->arena, number ? number : json_incref(json));
    return !form->item || read_number(r, form->item, json, &(double){0});
}

/* Each of these leaves the outline of what it read in `*outline`, even on failure. */
static bool read_slot(const reader *r, ilap_slot slot, json_t *json, json_t **outline);

static bool read_field(const reader *r, ilap_slot record, json_t *object, const char *key,
                       json_t *outline) {
    ilap_arena *scratch = r->path->arena;
    ilap_slot slot = ilap_field_named(record, key);
    json_t *json = json_object_get(object, key), *inner = NULL;
    ilap_strings needs = slot.form && slot.field->needs
                             ? ilap_split(scratch, slot.field->needs, ' ')
                             : (ilap_strings){0};
    ILAP_EACH (other, &needs)
        if (!require(r, object, *other)) return false;
    bool sound = !slot.form || read_slot(r, slot, json, &inner) || blame(r, key);
    if (sound && (!slot.form || !ilap_is_present(slot))) {
        json_t *number = slot.form ? ilap_unquote(json) : NULL;
        json_decref(inner);
        inner = json_string(ilap_json_pack(scratch, number ? number : json_incref(json)));
    }
    json_object_set_new(outline, key, inner ? inner : json_null());
    return sound;
}

static bool read_record(const reader *r, ilap_slot record, json_t *json, json_t **outline) {
    const char *key;
    json_t *member;
    if (record.form == &ilap_variant_form)
        ilap_make_own(r->result, &((ilap_variant_result *)record.at)->own);
    *outline = json_object();
    json_object_foreach (json, key, member)
        if (!read_field(r, record, json, key, *outline)) return false;
    ILAP_EACH_SLOT (slot, ilap_field_of, record)
        if ((slot.field->flags & ILAP_REQUIRED) && !require(r, json, slot.field->key)) return false;
    return true;
}

static bool read_items(const reader *r, ilap_slot list, json_t *json, json_t **outline) {
    void *member = json_object_iter(json);
    ilap_make_items(r->result->arena, list,
                    member ? json_object_size(json) : json_array_size(json));
    *outline = list.form->item->kind == ILAP_FORM_RECORD ? json_array() : NULL;
    ILAP_EACH_SLOT (item, ilap_item_of, list) {
        const char *key = json_object_iter_key(member);
        json_t *inner = NULL;
        ilap_clear(item.form, item.at);
        if (key) *ilap_name_of(list, item) = ilap_strdup(r->result->arena, key);
        bool sound = read_slot(
            r, item, key ? json_object_iter_value(member) : json_array_get(json, item_index),
            &inner);
        if (inner) json_array_append_new(*outline, inner);
        if (!sound) return blame(r, key ? key : ilap_format(r->path->arena, "[%zu]", item_index));
        member = json_object_iter_next(json, member);
    }
    return true;
}

static bool read_result(ilap_arena *arena, reader r, json_t *json, ilap_result **result) {
    json_t *outline = NULL;
    r.result = *result = ilap_new_result(arena, ilap_json_text_at(json, "experiment"));
    bool sound = read_slot(&r, (ilap_slot){&ilap_result_form, *result}, json, &outline);
    (*result)->outline = ilap_json_pack(arena, outline);
    return sound;
}

static bool read_slot(const reader *r, ilap_slot slot, json_t *json, json_t **outline) {
    const ilap_form *form = slot.form;
    if (json_is_null(json) && form->may_be_null) return true;
    switch (form->kind) {
    case ILAP_FORM_TEXT:
        *(const char **)slot.at = ilap_json_as_text(r->result->arena, json);
        return expect(r, form, json_is_string(json), "string");
    case ILAP_FORM_SWITCH:
        *(bool *)slot.at = json_is_true(json);
        return expect(r, form, json_is_boolean(json), "boolean");
    case ILAP_FORM_ANSWER:
        *(ilap_answer *)slot.at = json_is_true(json) ? ILAP_YES : ILAP_NO;
        return expect(r, form, json_is_boolean(json), "boolean");
    case ILAP_FORM_NUMBER: return read_number(r, form, json, slot.at);
    case ILAP_FORM_CHOICE: return read_choice(r, form, json, slot.at);
    case ILAP_FORM_VALUE: return read_value(r, form, json, slot.at);
    case ILAP_FORM_LIST:
        return expect(r, form, json_is_array(json), "array") && read_items(r, slot, json, outline);
    case ILAP_FORM_MAP:
        return expect(r, form, json_is_object(json), "object") &&
               read_items(r, slot, json, outline);
    case ILAP_FORM_RESULT: return read_result(r->result->arena, *r, json, (ilap_result **)slot.at);
    default:
        return expect(r, form, json_is_object(json), "object") &&
               read_record(r, slot, json, outline);
    }
}

ilap_result *ilap_read_result(ilap_arena *arena, json_t *json, ilap_error *error) {
    ilap_arena scratch = {0};
    ilap_buffer path = {.arena = &scratch};
    ilap_result *result;
    unquote_settings(json);
    bool sound = read_result(arena, (reader){NULL, &path, error}, json, &result);
    if (!sound)
        ilap_error_set(error, "%s %s", ilap_buffer_text(&path),
                       ilap_strdup(&scratch, error->message));
    ilap_arena_free(&scratch);
    return sound ? result : NULL;
}

void ilap_forget_saved(ilap_result *result, const char *key) {
    json_t *outline = ilap_json_unpack(result->outline);
    if (json_object_get(outline, key)) json_object_set_new(outline, key, json_null());
    result->outline = ilap_json_pack(result->arena, outline);
}
