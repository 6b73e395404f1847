#include "result/form.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "result/json.h"

/* More than any real time, size or count, and little enough for 64 bits. */
#define LARGEST 1e19

const ilap_form ilap_text = {ILAP_FORM_TEXT, sizeof(char *)};
const ilap_form ilap_texts = {ILAP_FORM_LIST, sizeof(ilap_strings), .item = &ilap_text};
const ilap_form ilap_real = {ILAP_FORM_NUMBER, sizeof(double)};
const ilap_form ilap_amount = {ILAP_FORM_NUMBER, sizeof(double), "amount",
                               "A time, a size or a count.", .most = LARGEST};
const ilap_form ilap_positive = {ILAP_FORM_NUMBER, sizeof(double),
                                 "amount",         "A time, a size or a count.",
                                 .most = LARGEST,  .zero_is_absent = true};
const ilap_form ilap_sample = {ILAP_FORM_NUMBER,        sizeof(double), "sample",
                               "The time of one call.", .least = 1,     .most = LARGEST};
const ilap_form ilap_switch = {ILAP_FORM_SWITCH, sizeof(bool)};
const ilap_form ilap_yes_or_no = {ILAP_FORM_ANSWER, sizeof(ilap_answer)};
const ilap_form ilap_any = {ILAP_FORM_VALUE, sizeof(ilap_value)};

/* Every list has this layout. It is copied in and out, since its type is another. */
typedef ILAP_LIST(char) any_list;

static any_list list_at(ilap_slot slot) {
    any_list list;
    memcpy(&list, slot.at, sizeof list);
    return list;
}

static size_t item_size(const ilap_form *form) {
    return form->kind == ILAP_FORM_MAP ? form->entry_size : form->item->size;
}

ilap_slot ilap_field_of(ilap_slot record, size_t index) {
    for (const ilap_field *field = record.form->fields; field->key; field++) {
        void *at = (char *)record.at + field->offset;
        if (field->form->kind != ILAP_FORM_OWN) {
            if (!index--) return (ilap_slot){field->form, at, field};
            continue;
        }
        const ilap_own *own = at;
        for (const ilap_field *inner = own->form ? own->form->fields : NULL; inner && inner->key;
             inner++)
            if (!index--)
                return (ilap_slot){inner->form, (char *)own->record + inner->offset, inner};
    }
    return (ilap_slot){0};
}

ilap_slot ilap_field_named(ilap_slot record, const char *key) {
    ILAP_EACH_SLOT (slot, ilap_field_of, record)
        if (strcmp(slot.field->key, key) == 0) return slot;
    return (ilap_slot){0};
}

ilap_slot ilap_item_of(ilap_slot list, size_t index) {
    if (!list.form || index >= list_at(list).count) return (ilap_slot){0};
    return (ilap_slot){list.form->item, list_at(list).items + index * item_size(list.form) +
                                            list.form->value_offset};
}

const char **ilap_name_of(ilap_slot map, ilap_slot value) {
    return (const char **)((char *)value.at - map.form->value_offset);
}

void ilap_make_items(ilap_arena *arena, ilap_slot list, size_t count) {
    any_list made = {ilap_alloc(arena, count + 1, item_size(list.form)), count, count + 1};
    memcpy(list.at, &made, sizeof made);
}

bool ilap_is_present(ilap_slot slot) {
    switch (slot.form->kind) {
    case ILAP_FORM_NUMBER:
        return isfinite(*(double *)slot.at) &&
               !(slot.form->zero_is_absent && *(double *)slot.at <= 0);
    case ILAP_FORM_SWITCH: return *(bool *)slot.at;
    case ILAP_FORM_ANSWER: return *(ilap_answer *)slot.at != ILAP_UNANSWERED;
    case ILAP_FORM_CHOICE: return true;
    case ILAP_FORM_RECORD:
        ILAP_EACH_SLOT (field, ilap_field_of, slot)
            if (field.form->kind != ILAP_FORM_CHOICE && ilap_is_present(field)) return true;
        return false;
    default: return *(void **)slot.at; /* all the others start with a pointer */
    }
}

void *ilap_clear(const ilap_form *form, void *at) {
    memset(at, 0, form->size);
    if (form->kind == ILAP_FORM_NUMBER && !form->zero_is_absent) *(double *)at = NAN;
    for (const ilap_field *field = form->fields; field && field->key; field++)
        ilap_clear(field->form, (char *)at + field->offset);
    return at;
}

const char *ilap_value_text(ilap_arena *arena, ilap_value value) {
    json_t *json = ilap_json_unpack(value.json);
    const char *text = ilap_json_as_text(arena, json);
    json_decref(json);
    return text;
}

double ilap_value_number(ilap_value value) { return value.json ? strtod(value.json, NULL) : 0; }
