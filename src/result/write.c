#include "result/write.h"

#include "result/fields.h"
#include "result/json.h"

/* `outline` is as read.h describes it, and may be NULL. */
static json_t *write_slot(ilap_slot slot, json_t *outline);

static json_t *write_record(ilap_slot record, json_t *outline) {
    json_t *object = json_object(), *inner;
    const char *key;
    json_object_foreach (outline, key, inner) {
        ilap_slot slot = ilap_field_named(record, key);
        ilap_json_set(object, key,
                      slot.form && ilap_is_present(slot)
                          ? write_slot(slot, inner)
                          : ilap_json_unpack(json_string_value(inner)));
    }
    ILAP_EACH_SLOT (slot, ilap_field_of, record) {
        bool is_forced =
            !json_is_object(outline) && (slot.field->flags & (ILAP_REQUIRED | ILAP_EVEN_EMPTY));
        if (!json_object_get(outline, slot.field->key) && (is_forced || ilap_is_present(slot)))
            ilap_json_set(object, slot.field->key, write_slot(slot, NULL));
    }
    return object;
}

static json_t *write_items(ilap_slot list, const json_t *outline) {
    json_t *json = list.form->kind == ILAP_FORM_MAP ? json_object() : json_array();
    ILAP_EACH_SLOT (item, ilap_item_of, list) {
        json_t *value = write_slot(item, json_array_get(outline, item_index));
        if (list.form->kind == ILAP_FORM_MAP)
            ilap_json_set(json, *ilap_name_of(list, item), value);
        else
            json_array_append_new(json, value);
    }
    return json;
}

static json_t *write_result(const ilap_result *result) {
    json_t *outline = ilap_json_unpack(result->outline);
    json_t *json = write_record((ilap_slot){&ilap_result_form, (void *)result}, outline);
    json_decref(outline);
    return json;
}

static json_t *write_slot(ilap_slot slot, json_t *outline) {
    if (slot.form->may_be_null && !ilap_is_present(slot)) return json_null();
    switch (slot.form->kind) {
    case ILAP_FORM_TEXT: return ilap_json_text(*(const char **)slot.at);
    case ILAP_FORM_NUMBER: return ilap_json_number(*(double *)slot.at);
    case ILAP_FORM_SWITCH: return json_boolean(*(bool *)slot.at);
    case ILAP_FORM_ANSWER: return json_boolean(*(ilap_answer *)slot.at == ILAP_YES);
    case ILAP_FORM_CHOICE: return json_string(slot.form->choices[*(int *)slot.at]);
    case ILAP_FORM_VALUE: return ilap_json_unpack(((ilap_value *)slot.at)->json);
    case ILAP_FORM_RECORD: return write_record(slot, outline);
    case ILAP_FORM_RESULT: return write_result(*(ilap_result **)slot.at);
    default: return write_items(slot, outline);
    }
}

void ilap_report_json(ilap_buffer *out, const ilap_result *result) {
    json_t *json = write_result(result);
    ilap_lay_out_json(out, json);
    json_decref(json);
}

json_t *ilap_slot_json(ilap_slot slot) {
    return slot.form && ilap_is_present(slot) ? write_slot(slot, NULL) : NULL;
}

const char *ilap_slot_text(ilap_arena *arena, ilap_slot slot) {
    json_t *json = ilap_slot_json(slot);
    const char *text = ilap_json_as_text(arena, json);
    json_decref(json);
    return text;
}
