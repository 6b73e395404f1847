#include "result/settings.h"

static json_t *typed(const ilap_setting *setting, const char *text) {
    double number;
    ilap_error ignored;
    bool is_text = setting->type == ILAP_VALUE_TEXT || setting->type == ILAP_VALUE_CHOICE;
    if (is_text || !ilap_parse_value(setting, text, &number, &ignored)) return ilap_json_text(text);
    return setting->type == ILAP_VALUE_BOOL ? json_boolean(number != 0) : ilap_json_number(number);
}

static json_t *requested_value(const ilap_assignments *settings, ilap_setting_id id) {
    const ilap_setting *setting = &ilap_setting_table[id];
    json_t *value = NULL;
    ILAP_EACH (given, settings) {
        if (given->id != id) continue;
        if (!given->key) return typed(setting, given->text);
        if (!value) value = json_object();
        ilap_set(value, given->key, typed(setting, given->text));
    }
    return value;
}

json_t *ilap_describe_settings(const ilap_assignments *settings, const ilap_facts *facts,
                               bool per_variant) {
    json_t *described = json_object();
    for (ilap_setting_id id = 0; id < ILAP_SETTING_COUNT; id++) {
        const ilap_setting *setting = &ilap_setting_table[id];
        const ilap_assignment *given = ilap_lookup(settings, id);
        const char *reported = ilap_find_fact(facts, ILAP_FACT_EFFECTIVE, setting->name);
        if ((!given && !reported) || (setting->traits & ILAP_UNRECORDED) ||
            (bool)(setting->traits & ILAP_PER_VARIANT) != per_variant)
            continue;
        json_t *entry = ilap_set(described, setting->name, json_object());
        json_t *requested = ilap_set(entry, "requested", requested_value(settings, id));
        if (!reported || *reported)
            ilap_set(entry, "effective",
                     reported ? typed(setting, reported) : json_incref(requested));
        ilap_set_text(entry, "source", ilap_source_name(given ? given->source : ILAP_FROM_DEFAULT));
    }
    return described;
}
