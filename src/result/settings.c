#include "result/settings.h"

#include <math.h>

#include "core/base/text.h"
#include "plan/device.h"
#include "result/json.h"

#define F ILAP_FIELD

static const ilap_form part_form =
    ILAP_RECORD(ilap_setting_part, "setting_part", NULL, F(ilap_setting_part, key, &ilap_text),
                F(ilap_setting_part, text, &ilap_text, ILAP_REQUIRED),
                F(ilap_setting_part, source, ILAP_ONE_OF(ilap_source_names), ILAP_REQUIRED),
                F(ilap_setting_part, origin, &ilap_text));

static const ilap_form setting_form = ILAP_RECORD(
    ilap_recorded_setting, "setting", NULL, F(ilap_recorded_setting, requested, &ilap_any),
    F(ilap_recorded_setting, effective, &ilap_any),
    F(ilap_recorded_setting, source, ILAP_ONE_OF(ilap_source_names), ILAP_REQUIRED),
    F(ilap_recorded_setting, origin, &ilap_text),
    F(ilap_recorded_setting, parts, ILAP_LIST_OF(&part_form)));

const ilap_form ilap_settings_form = {ILAP_FORM_MAP, sizeof(ilap_recorded_settings),
                                      .item = &setting_form,
                                      .entry_size = sizeof(ilap_recorded_setting)};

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
    const ilap_setting *setting = given->setting;
    json_t *sweep = given->sweep.count > 1 ? json_array() : NULL;
    ILAP_EACH (text, &given->sweep)
        if (sweep) json_array_append_new(sweep, typed(setting, *text));
    return sweep ? sweep : typed(setting, given->text);
}

static json_t *requested_value(const ilap_assignments *settings, const ilap_setting *setting) {
    json_t *value = NULL;
    ILAP_EACH (given, settings) {
        if (given->setting != setting) continue;
        if (!given->key) return value_or_sweep(given);
        if (!value) value = json_object();
        ilap_json_set(value, given->key, value_or_sweep(given));
    }
    return value;
}

ilap_recorded_settings ilap_describe_settings(ilap_arena *arena, const ilap_assignments *settings,
                                              const ilap_strings *reported, bool per_variant) {
    ilap_recorded_settings described = {0};
    ILAP_START_LIST(arena, &described);
    ILAP_EACH_SETTING (setting) {
        const ilap_assignment *given = ilap_lookup(settings, setting);
        const char *effective = ilap_pairs_find(reported, setting->name);
        if ((!given && !effective) || (setting->traits & ILAP_UNRECORDED) ||
            (bool)(setting->traits & ILAP_PER_VARIANT) != per_variant)
            continue;
        ilap_recorded_setting entry = {setting->name,
                                       .source = given ? given->source : ILAP_FROM_DEFAULT};
        entry.effective.json = entry.requested.json =
            ilap_json_pack(arena, requested_value(settings, setting));
        if (effective)
            entry.effective.json =
                *effective ? ilap_json_pack(arena, typed(setting, effective)) : NULL;
        ILAP_PUSH(arena, &described, entry);
    }
    return described;
}

ilap_recorded_settings ilap_describe_sources(ilap_arena *arena, const ilap_assignments *settings) {
    const ilap_device *device = ilap_device_of(settings);
    ilap_recorded_settings described = {0};
    ILAP_START_LIST(arena, &described);
    ILAP_EACH_SETTING (setting) {
        ilap_recorded_setting entry = {setting->name};
        bool is_for_device = device && ilap_equal(setting->device, device->name);
        ILAP_EACH (given, settings) {
            bool is_default = given->source == ILAP_FROM_DEFAULT,
                 steers_report =
                     setting->commands & ILAP_IN_DEVICES && given->source == ILAP_FROM_FLAG;
            if (given->setting != setting || steers_report || (is_default && !is_for_device))
                continue;
            entry.source = given->source;
            if (!is_default) entry.origin = given->origin;
            ILAP_PUSH(arena, &entry.parts,
                      {given->key, ilap_join(arena, &given->sweep, ","), given->source,
                       is_default ? NULL : given->origin});
        }
        if (!entry.parts.count) continue;
        entry.effective.json = entry.requested.json =
            ilap_json_pack(arena, requested_value(settings, setting));
        ILAP_PUSH(arena, &described, entry);
    }
    return described;
}

const ilap_recorded_setting *ilap_find_setting(const ilap_recorded_settings *settings,
                                               const char *name) {
    static const ilap_recorded_setting none;
    ILAP_EACH (setting, settings)
        if (ilap_equal(setting->name, name)) return setting;
    return &none;
}

double ilap_effective(const ilap_recorded_settings *settings, const char *name) {
    return ilap_value_number(ilap_find_setting(settings, name)->effective);
}
