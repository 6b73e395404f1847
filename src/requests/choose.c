#include "requests/choose.h"

#include "plan/variant_settings.h"
#include "requests/fields.h"
#include "requests/fit.h"
#include "requests/texts.h"

/* Whether the records give the model's data under its inputs' own names. */
static bool names_inputs(const ilap_request_reader *reader) {
    ilap_error ignored;
    json_t *record = ilap_read_record(reader->set, 0, &ignored);
    const ilap_feed *feed = reader->feed->declared ? reader->feed->declared : reader->feed;
    bool names = false;
    ILAP_EACH (input, &feed->blank) {
        json_t *value = json_object_get(record, input->port->name),
               *typed = ilap_typed_value(reader->set,
                                         value ? value : json_object_get(record, input->key));
        names |= typed && !ilap_takes_any_input(feed) &&
                 ilap_role_of_input(input->port) == ILAP_INPUT_DATA &&
                 (input->port->rank > 1 || feed->blank.count == 1 ||
                  !ilap_input_for(feed, ILAP_OF_TOKENS)) &&
                 (!json_is_string(typed) || input->port->type == ILAP_STRING ||
                  ilap_kind_of_file(json_string_value(typed)));
        json_decref(typed);
    }
    json_decref(record);
    return names;
}

static bool takes_text(const ilap_feed *feed) {
    if (feed->declared) feed = feed->declared;
    return ilap_takes_any_input(feed)
               ? ilap_lookup(&feed->variant->settings, &ilap_tokenizer_setting) != NULL
               : ilap_input_for(feed, ILAP_OF_TEXT) || ilap_input_for(feed, ILAP_OF_TOKENS);
}

static bool find_text(ilap_arena *arena, ilap_request_reader *reader, ilap_error *error) {
    const ilap_request_set *set = reader->set;
    const char *asked = ilap_text_of(&reader->feed->variant->settings, &ilap_field_setting);
    bool is_target = ilap_takes_any_input(reader->feed), has_text = takes_text(reader->feed),
         wants_numbers = !has_text && (!is_target || reader->feed->declared);
    ilap_strings *fields = &reader->fields;
    if (!set->spool || (!asked && names_inputs(reader))) return true;
    if (asked && !ilap_list_asked_fields(arena, set, asked, fields, error)) return false;
    /* A target can pick from several texts itself, and a table's stray text is named later. */
    if (!asked && !ilap_choose_text_fields(arena, set, has_text, fields, error))
        return !has_text && (set->separator ? wants_numbers : is_target);
    json_t *record = fields->count ? ilap_read_record(set, 0, error) : NULL;
    const json_t *first = record ? ilap_find_field(record, fields->items[0]) : NULL;
    reader->names_files =
        fields->count == 1 && ilap_is_file_name(arena, set, json_string_value(first), has_text);
    bool are_numbers = wants_numbers && !reader->names_files &&
                       (set->separator || (asked && !json_is_string(first)));
    json_decref(record);
    if (are_numbers && asked) reader->numbers = *fields;
    if (are_numbers) *fields = (ilap_strings){0};
    return fields->count <= 2 ||
           ILAP_FAIL(error, "--field takes one text or a pair, not '%s'", asked);
}

static bool find_columns(ilap_arena *arena, ilap_request_reader *reader, ilap_error *error) {
    return !reader->set->spool || !ilap_takes_any_input(reader->feed) || reader->feed->declared ||
           ilap_type_columns(arena, reader->set, reader->fields.count, &reader->columns, error);
}

bool ilap_choose_fields(ilap_arena *arena, ilap_request_reader *reader, ilap_error *error) {
    return find_text(arena, reader, error) && find_columns(arena, reader, error);
}
