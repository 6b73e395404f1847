#include "result/settings.h"

#include "base/text.h"
#include "result/json.h"

static json_t *typed(const ilap_setting *setting, const char *text) {
    double number;
    ilap_error ignored;
    bool is_text = setting->type == ILAP_VALUE_TEXT || setting->type == ILAP_VALUE_CHOICE ||
                   setting->type == ILAP_VALUE_GRID;
    if (is_text || !ilap_parse_value(setting, text, &number, &ignored)) return ilap_json_text(text);
    if (setting->type == ILAP_VALUE_SIZE) number = round(number);
    return setting->type == ILAP_VALUE_BOOL ? json_boolean(number != 0) : ilap_json_number(number);
}

static json_t *value_or_sweep(const ilap_assignment *given) {
    const ilap_setting *setting = &ilap_setting_table[given->id];
    json_t *sweep = given->sweep.count > 1 ? json_array() : NULL;
    ILAP_EACH (text, &given->sweep)
        if (sweep) json_array_append_new(sweep, typed(setting, *text));
    return sweep ? sweep : typed(setting, given->text);
}

static json_t *requested_value(const ilap_assignments *settings, ilap_setting_id id) {
    json_t *value = NULL;
    ILAP_EACH (given, settings) {
        if (given->id != id) continue;
        if (!given->key) return value_or_sweep(given);
        if (!value) value = json_object();
        ilap_set(value, given->key, value_or_sweep(given));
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

json_t *ilap_describe_sources(const ilap_assignments *settings) {
    json_t *described = json_object();
    for (ilap_setting_id id = 0; id < ILAP_SETTING_COUNT; id++) {
        const ilap_setting *setting = &ilap_setting_table[id];
        bool is_for_card = (setting->traits & ILAP_TENSTORRENT) && ilap_uses_tenstorrent(settings);
        ILAP_EACH (given, settings) {
            bool steers_report =
                setting->commands & ILAP_IN_DEVICES && given->source == ILAP_FROM_FLAG;
            if (given->id != id || steers_report ||
                (given->source == ILAP_FROM_DEFAULT && !is_for_card))
                continue;
            if (!ilap_get(described, setting->name))
                ilap_set(described, setting->name, json_object());
            json_t *entry = ilap_get(described, setting->name);
            ilap_set(entry, "effective",
                     json_incref(ilap_set(entry, "requested", requested_value(settings, id))));
            ilap_set_text(entry, "source", ilap_source_name(given->source));
            if (given->source != ILAP_FROM_DEFAULT) ilap_set_text(entry, "origin", given->origin);
            json_t *part = ilap_add_object(entry, "parts");
            ilap_arena arena = {0};
            ilap_set_text(part, "key", given->key);
            ilap_set_text(part, "text", ilap_join(&arena, &given->sweep, ","));
            ilap_set_text(part, "source", ilap_source_name(given->source));
            ilap_set_text(part, "origin",
                          given->source == ILAP_FROM_DEFAULT ? NULL : given->origin);
            ilap_arena_free(&arena);
        }
    }
    return described;
}
