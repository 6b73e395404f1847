#include "requests/read.h"

#include <string.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "plan/variant_settings.h"
#include "requests/fields.h"
#include "requests/fit.h"
#include "requests/media.h"
#include "requests/texts.h"

enum { MOST_NAMED = 8 };

typedef struct {
    ilap_arena *arena;
    const ilap_request_reader *reader;
    const ilap_feed *feed;
    json_t *record; /* less the fields that were used */
    ilap_request *request;
} reading;

static void add_batch_axis(ilap_tensor *tensor) {
    memmove(tensor->shape + 1, tensor->shape, tensor->rank++ * sizeof *tensor->shape);
    tensor->shape[0] = 1;
}

static bool add_tokens(reading *r, size_t index, ilap_error *error) {
    bool is_open = ilap_takes_any_input(r->feed);
    ilap_tensor ids;
    size_t first_count;
    if (!ilap_read_tokens(r->arena, r->reader->tokens, index, &ids, &first_count, error))
        return false;
    r->request->kind = ILAP_OF_TOKENS;
    r->request->size = (double)ids.shape[0];
    ilap_tensor parts[] = {{"input_ids", ILAP_INT64, 1, {ids.shape[0]}},
                           {"attention_mask", ILAP_INT64, 1, {ids.shape[0]}},
                           {"token_type_ids", ILAP_INT64, 1, {ids.shape[0]}}};
    const ilap_input *inputs[] = {ilap_input_for(r->feed, ILAP_OF_TOKENS), NULL,
                                  ilap_open_input(r->feed, ILAP_INPUT_TOKEN_TYPES)};
    for (size_t part = 0; part < ILAP_COUNT(parts); part++) {
        /* A model's mask is made when its batch is. */
        if (!is_open && !inputs[part]) continue;
        if (!ilap_tensor_allocate(r->arena, &parts[part], error)) return false;
        for (size_t i = 0; i < (size_t)ids.shape[0]; i++)
            ilap_set_value(&parts[part], i,
                           part ? ilap_whole_number(part == 1 || i >= first_count)
                                : ilap_get_value(&ids, i));
        if (is_open) add_batch_axis(&parts[part]);
        if (!ilap_add_tensor(r->arena, r->feed, is_open ? NULL : inputs[part], parts[part],
                             r->request, error))
            return false;
    }
    return true;
}

/* Takes a number out of the record. 0 if it has none. */
static double take_number(reading *r, const char *field) {
    json_t *typed = ilap_typed_value(r->reader->set, json_object_get(r->record, field));
    double number = json_number_value(typed);
    json_decref(typed);
    json_object_del(r->record, field);
    return number;
}

static bool add_named_file(reading *r, const char *name, const ilap_input *input,
                           ilap_error *error) {
    const char *path = ilap_file_named_in(r->arena, r->reader->set, name);
    if (!path) return ILAP_FAIL(error, "%s does not exist", name);
    /* A speech manifest gives a part of a recording so. */
    if (ilap_kind_of_file(path) == ILAP_AUDIO_FILE && json_object_get(r->record, "offset")) {
        r->request->offset_s = take_number(r, "offset");
        r->request->duration_s = take_number(r, "duration");
    }
    if (ilap_add_file(r->arena, r->feed, path, input, r->request, error)) return true;
    return ilap_starts_with(error->message, path) ? false : ILAP_CONTEXT(error, "%s", path);
}

static bool add_text(reading *r, const char *field, const char *text, ilap_error *error) {
    bool is_open = ilap_takes_any_input(r->feed);
    const ilap_input *input = is_open ? NULL : ilap_input_for(r->feed, ILAP_OF_TEXT);
    ilap_tensor tensor = {field,           ILAP_STRING, 1, {1}, ilap_strdup(r->arena, text),
                          strlen(text) + 1};
    if (!is_open && !input) {
        ilap_error_set(error, "it is text, and %s has no input for text or tokens",
                       r->feed->variant->model->name);
        return ILAP_HINT(error, "If it should name a file, there is no '%.200s'.", text);
    }
    if (!r->request->tensors.count) r->request->kind = ILAP_OF_TEXT;
    if (r->request->kind == ILAP_OF_TEXT) r->request->size += (double)strlen(text);
    return ilap_add_tensor(r->arena, r->feed, input, tensor, r->request, error);
}

/* The text, or the file, that no input has the name of. A target gets a text as well as its tokens.
 */
static bool add_content(reading *r, size_t index, ilap_error *error) {
    const ilap_request_reader *reader = r->reader;
    if (reader->tokens && !add_tokens(r, index, error)) return false;
    ILAP_EACH (field, &reader->fields) {
        const char *text = ilap_text_in(r->arena, r->record, *field, error);
        if (!text || (reader->names_files ? !add_named_file(r, text, NULL, error)
                                          : (!reader->tokens || ilap_takes_any_input(r->feed)) &&
                                                !add_text(r, *field, text, error)))
            return false;
    }
    ILAP_EACH (field, &reader->fields) ilap_drop_field(r->arena, r->record, *field);
    return true;
}

static bool add_field(reading *r, const char *key, json_t *value, const ilap_input *input,
                      ilap_error *error) {
    int32_t type = input ? input->port->type : ilap_type_of_column(&r->reader->columns, key);
    json_t *typed =
        type == ILAP_STRING ? json_incref(value) : ilap_typed_value(r->reader->set, value);
    const char *text = json_string_value(typed);
    ilap_tensor tensor;
    bool is_file = input && type != ILAP_STRING && text && ilap_kind_of_file(text),
         sound = is_file ? add_named_file(r, text, input, error)
                         : ilap_tensor_from_json(r->arena, typed, type, &tensor, error) ||
                               ILAP_CONTEXT(error, "its field '%s'", key);
    json_decref(typed);
    if (!sound || is_file) return sound;
    tensor.name = ilap_strdup(r->arena, key);
    if (!input && tensor.rank < ILAP_MAX_RANK &&
        ilap_lookup(&r->feed->variant->settings, &ilap_batch_setting))
        add_batch_axis(&tensor);
    return ilap_add_tensor(r->arena, r->feed, input, tensor, r->request, error);
}

static bool add_named_fields(reading *r, ilap_error *error) {
    const ilap_input *ids = ilap_input_for(r->feed, ILAP_OF_TOKENS);
    ILAP_EACH (input, &r->feed->blank) {
        const char *key =
            json_object_get(r->record, input->port->name) ? input->port->name : input->key;
        json_t *value = json_object_get(r->record, key);
        if (!value) continue;
        if (input == ids && !r->request->tensors.count && input->port->rank <= 2 &&
            (input->limit.count || input->port->dims[input->port->rank - 1].size < 0))
            r->request->kind = ILAP_OF_TOKENS;
        if (input->port->type == ILAP_STRING && !r->request->tensors.count &&
            json_is_string(value)) {
            r->request->kind = ILAP_OF_TEXT;
            r->request->size = (double)json_string_length(value);
        }
        if (!add_field(r, key, value, input, error)) return false;
        json_object_del(r->record, key);
    }
    return true;
}

/* The fields that --field chose, or else all of a table's. NULL on failure. */
static json_t *gather_numbers(reading *r, const ilap_input *input, ilap_error *error) {
    ilap_strings names = r->reader->numbers;
    json_t *values = json_array(), *cell;
    const char *key;
    json_object_foreach (r->record, key, cell)
        if (!r->reader->numbers.count) ILAP_PUSH(r->arena, &names, key);
    ILAP_EACH (name, &names) {
        cell = ilap_find_field(r->record, *name);
        json_t *typed = input->port->type == ILAP_STRING ? json_incref(cell)
                                                         : ilap_typed_value(r->reader->set, cell);
        if (!typed || (json_is_string(typed) && input->port->type != ILAP_STRING)) {
            ilap_error_set(error, "its '%s' is '%.60s', and the input '%s' takes numbers", *name,
                           typed ? json_string_value(typed) : "", input->port->name);
            ilap_error_hint(error, "--field A,B,C chooses the columns.");
            json_decref(typed);
            json_decref(values);
            return NULL;
        }
        json_array_append_new(values, typed);
    }
    ILAP_PUSH(
        r->arena, &r->request->notes,
        ilap_format(r->arena, "%s is from '%s'%s", input->port->name,
                    names.count > MOST_NAMED ? names.items[0] : ilap_join(r->arena, &names, "', '"),
                    names.count > MOST_NAMED
                        ? ilap_format(r->arena, " and %zu more columns", names.count - 1)
                        : ""));
    if (names.count > 1 || !json_is_array(json_array_get(values, 0))) return values;
    cell = json_incref(json_array_get(values, 0));
    json_decref(values);
    return cell;
}

/* A JSON array, or a table's columns, as the values of the model's one input. */
static bool add_values(reading *r, ilap_error *error) {
    const ilap_input *input = ilap_input_for(r->feed, ILAP_OF_ARRAYS);
    bool has_columns = r->reader->numbers.count || (r->reader->set->separator &&
                                                    !json_object_get(r->record, ILAP_VALUES_FIELD));
    json_t *values = input && has_columns
                         ? gather_numbers(r, input, error)
                         : json_incref(json_object_get(r->record, ILAP_VALUES_FIELD));
    const char *key;
    ilap_strings names = {0};
    if (input && has_columns && !values) return false;
    if (input && values) {
        if (input == ilap_input_for(r->feed, ILAP_OF_TOKENS) && !r->reader->set->separator)
            r->request->kind = ILAP_OF_TOKENS;
        bool sound = add_field(r, ILAP_VALUES_FIELD, values, input, error);
        if (!sound && has_columns && !r->reader->numbers.count)
            ilap_error_hint(error,
                            "No column has the name of an input, so all of them are taken for "
                            "'%s'. --field A,B,C chooses some.",
                            input->port->name);
        json_decref(values);
        json_object_clear(r->record);
        return sound;
    }
    json_decref(values);
    ILAP_EACH (known, &r->feed->blank) ILAP_PUSH(r->arena, &names, known->port->name);
    key = json_object_iter_key(json_object_iter(r->record));
    ilap_error_set(error, "it has no text, and no field that %s takes",
                   r->feed->variant->model->name);
    return ilap_hint_names(error, key ? key : "", &names, "The inputs are");
}

/* A target gets each field that a tensor can hold. */
static bool add_the_rest(reading *r, ilap_error *error) {
    const char *key;
    json_t *value;
    json_object_foreach (r->record, key, value) {
        if (r->feed->declared) continue;
        if (!ilap_type_of_column(&r->reader->columns, key))
            ILAP_PUSH(r->arena, &r->request->notes, ilap_format(r->arena, "'%s' is not used", key));
        else if (!add_field(r, key, value, NULL, error))
            return false;
    }
    return r->request->tensors.count || r->feed->declared ||
           ILAP_FAIL(error, "it has nothing that the model takes");
}

static bool read_record(reading *r, size_t index, ilap_error *error) {
    if (!add_content(r, index, error)) return false;
    if (ilap_takes_any_input(r->feed)) return add_the_rest(r, error);
    return (r->reader->numbers.count || add_named_fields(r, error)) &&
           (r->request->tensors.count || add_values(r, error)) && add_the_rest(r, error);
}

bool ilap_read_request(ilap_arena *arena, const ilap_request_reader *reader, size_t index,
                       ilap_request *request, ilap_error *error) {
    const char *path = reader->set->places.items[index].path;
    *request = (ilap_request){0};
    reading r = {arena, reader, reader->feed,
                 path ? NULL : ilap_read_record(reader->set, index, error), request};
    bool sound = path ? reader->feed->declared ||
                            ilap_add_file(arena, reader->feed, path, NULL, request, error)
                      : r.record && read_record(&r, index, error);
    json_decref(r.record);
    if (request->kind == ILAP_OF_TOKENS && request->tensors.count)
        request->size = (double)ilap_element_count(request->tensors.items);
    ILAP_EACH (tensor, &request->tensors)
        if (request->kind == ILAP_OF_ARRAYS) request->size += (double)ilap_element_count(tensor);
    return sound;
}
