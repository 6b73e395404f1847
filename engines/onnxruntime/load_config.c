#include "engines/onnxruntime/load_config.h"

#include <string.h>

#include "core/base/text.h"
#include "engines/onnxruntime/provider_options.h"
#include "engines/onnxruntime/settings.h"
#include "plan/variant_settings.h"
#include "result/json.h"

#define THREADS "INFERENCE_NUM_THREADS"
#define CACHE "CACHE_DIR"

typedef struct {
    ilap_arena *arena;
    ilap_strings options, *settings;
    json_t *config;
    const char *threads;
} preparation;

static void add(const preparation *p, const char *setting, const char *key, const char *value) {
    if (value)
        ILAP_PUSH(p->arena, p->settings, ilap_format(p->arena, "%s=%s=%s", setting, key, value));
}

/* The option is the JSON itself, or a file of it. Gives NULL, or why it cannot be read. */
static const char *parse(preparation *p) {
    const char *typed = ilap_pairs_find(&p->options, "load_config"), *device;
    json_error_t error;
    json_t *section;
    p->config = !typed || !*typed                      ? json_object()
                : typed[strspn(typed, " \t\n")] == '{' ? json_loads(typed, 0, &error)
                                                       : json_load_file(typed, 0, &error);
    if (!p->config) return ilap_strdup(p->arena, error.text);
    if (!json_is_object(p->config)) return "it is no object";
    json_object_foreach (p->config, device, section)
        if (!json_is_object(section)) return "each key must be a device, with an object";
    return NULL;
}

static json_t *object_at(json_t *parent, const char *key) {
    if (!json_is_object(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

/* The plugin reads one section: "AUTO", or else the device's whole name, so "GPU.1" would miss what
 * is under "GPU". The user's own properties outrank those that stand for options. */
static void add_section(const preparation *p, const char *name) {
    json_t *section = json_object();
    const char *kind = ilap_strndup(p->arena, name, strcspn(name, ".:"));
    json_object_update(section, json_object_get(p->config, kind));
    json_object_update(section, json_object_get(p->config, name));
    json_t *own = json_deep_copy(section);
    json_decref(section);
    ILAP_EACH (option, &p->options) {
        const char *property = ilap_openvino_property(p->arena, *option);
        if (property && !json_object_get(own, ilap_pair_key(p->arena, property)))
            json_object_set_new(own, ilap_pair_key(p->arena, property),
                                ilap_json_text(ilap_pair_value(property)));
    }
    json_object_del(own, CACHE);
    if (p->threads && strstr(name, "CPU"))
        json_object_set_new(
            ilap_equal(name, "CPU") ? own : object_at(object_at(own, "DEVICE_PROPERTIES"), "CPU"),
            THREADS, ilap_json_text(p->threads));
    add(p, "openvino_section", name, ilap_json_pack(p->arena, own));
}

static void add_all(preparation *p, const ilap_assignments *given) {
    ilap_strings names = ilap_split(p->arena, "CPU GPU NPU AUTO AUTO:CPU", ' ');
    const char *device;
    json_t *section;
    p->threads =
        ilap_json_as_text(p->arena, json_object_get(json_object_get(p->config, "CPU"), THREADS));
    add(p, "openvino_given", "num_of_threads", p->threads);
    if (!p->threads) p->threads = ilap_pairs_find(&p->options, "num_of_threads");
    if (!p->threads) p->threads = ilap_text_of(given, &ilap_threads_setting);
    json_object_foreach (p->config, device, section) {
        add(p, "openvino_given", "cache_dir", ilap_json_text_at(section, CACHE));
        ilap_push_unique(p->arena, &names, device);
    }
    ILAP_EACH (name, &names) add_section(p, *name);
    ILAP_EACH (option, &p->options)
        if (ilap_openvino_property(p->arena, *option))
            ILAP_PUSH(
                p->arena, p->settings,
                ilap_format(p->arena, "openvino_option=%s", ilap_pair_key(p->arena, *option)));
}

void ilap_prepare_load_config(ilap_arena *arena, const ilap_assignments *given,
                              ilap_strings *settings) {
    preparation p = {arena, ilap_values_of(arena, given, &ilap_provider_option_setting), settings};
    const char *fault = parse(&p);
    if (fault)
        ILAP_PUSH(arena, settings, ilap_format(arena, "openvino_fault=%s", fault));
    else
        add_all(&p, given);
    json_decref(p.config);
}
