/* Prints the JSON Schema of a result, from the forms that write and read one. `make format` puts
 * it in schema/result.schema.json. */
#include <stdio.h>
#include <stdlib.h>

#include "catalog/catalog.h"
#include "core/base/text.h"
#include "result/fields.h"
#include "result/json.h"

static json_t *definitions;

static json_t *describe(const ilap_form *form);

static void add_fields(json_t *schema, const ilap_form *form) {
    for (const ilap_field *field = form->fields; field->key; field++) {
        if (field->size != field->form->size) {
            fprintf(stderr, "the field '%s' is not of its form's type\n", field->key);
            exit(1);
        }
        if (field->form->kind == ILAP_FORM_OWN) {
            ILAP_EACH (kind, &ilap_result_kinds)
                if ((*kind)->variant_form) add_fields(schema, (*kind)->variant_form);
            continue;
        }
        ilap_json_set(json_object_get(schema, "properties"), field->key, describe(field->form));
        if (field->flags & ILAP_REQUIRED)
            json_array_append_new(json_object_get(schema, "required"), json_string(field->key));
        if (!field->needs) continue;
        json_t *needs = json_array();
        ilap_strings keys = ilap_split(&ilap_registry_arena, field->needs, ' ');
        ILAP_EACH (key, &keys) json_array_append_new(needs, json_string(*key));
        ilap_json_set(json_object_get(schema, "dependentRequired"), field->key, needs);
    }
}

static void describe_record(json_t *schema, const ilap_form *form) {
    json_t *required = json_array(), *needs = json_object();
    ilap_json_set(schema, "required", required);
    ilap_json_set(schema, "properties", json_object());
    ilap_json_set(schema, "dependentRequired", needs);
    add_fields(schema, form);
    if (!json_array_size(required)) json_object_del(schema, "required");
    if (!json_object_size(needs)) json_object_del(schema, "dependentRequired");
}

static json_t *describe(const ilap_form *form) {
    static const char *const types[ILAP_FORM_OWN] = {
        [ILAP_FORM_TEXT] = "string",    [ILAP_FORM_NUMBER] = "number",
        [ILAP_FORM_SWITCH] = "boolean", [ILAP_FORM_ANSWER] = "boolean",
        [ILAP_FORM_RECORD] = "object",  [ILAP_FORM_LIST] = "array",
        [ILAP_FORM_MAP] = "object"};
    if (form->kind == ILAP_FORM_RESULT) return json_pack("{s:s}", "$ref", "#");
    if (form->kind == ILAP_FORM_VALUE && form->item) return describe(form->item);
    json_t *schema = json_object();
    const char *type = types[form->kind];
    ilap_json_set(schema, "description", ilap_json_text(form->description));
    ilap_json_set(schema, "type",
                  form->may_be_null ? json_pack("[s, s]", type, "null") : ilap_json_text(type));
    if (form->most > 0) {
        ilap_json_set(schema, "minimum", ilap_json_number(form->least));
        ilap_json_set(schema, "maximum", ilap_json_number(form->most));
    }
    if (form->choices) ilap_json_set(schema, "enum", json_array());
    for (size_t i = 0; form->choices && form->choices[i]; i++)
        json_array_append_new(json_object_get(schema, "enum"), json_string(form->choices[i]));
    if (form->item)
        ilap_json_set(schema, form->kind == ILAP_FORM_MAP ? "additionalProperties" : "items",
                      describe(form->item));
    if (form->fields) describe_record(schema, form);
    if (!form->name) return schema;
    ilap_json_set(definitions, form->name, schema);
    return json_pack("{s:s+}", "$ref", "#/$defs/", form->name);
}

int main(void) {
    ilap_buffer text = {.arena = &ilap_registry_arena};
    ilap_register_all();
    definitions = json_object();
    json_t *schema =
        json_pack("{s:s, s:o}", "$schema", "https://json-schema.org/draft/2020-12/schema", "title",
                  json_sprintf("An inferlap result, format %d", ILAP_RESULT_FORMAT));
    json_object_update_new(schema, describe(&ilap_result_form));
    ilap_json_set(schema, "$defs", definitions);
    ilap_lay_out_json(&text, schema);
    json_decref(schema);
    return fputs(ilap_buffer_text(&text), stdout) < 0;
}
