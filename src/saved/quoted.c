#include "saved/quoted.h"

#include "plan/settings.h"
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
    for (const ilap_setting *setting = ilap_setting_table;
         setting < ilap_setting_table + ILAP_SETTING_COUNT; setting++) {
        json_t *entry = json_object_get(ilap_get(owner, "settings"), setting->name);
        if (!entry || !is_numeric(setting)) continue;
        unquote_member(setting, entry, "requested");
        unquote_member(setting, entry, "effective");
    }
}

void ilap_unquote_settings(json_t *result) {
    unquote_owner(result);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) unquote_owner(variant);
    ILAP_EACH_JSON (job, ilap_get(result, "jobs")) ilap_unquote_settings(ilap_get(job, "result"));
}
