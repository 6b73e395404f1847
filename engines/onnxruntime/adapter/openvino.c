#include "openvino.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define THREADS "INFERENCE_NUM_THREADS"

/* The option is the JSON itself, or a file of it. NULL after telling the host why. */
static json_t *parse_config(const ort_options *options) {
    const char *typed = ort_option(options, "load_config");
    if (!typed || !*typed) return json_object();
    json_error_t error;
    json_t *config = typed[strspn(typed, " \t\n")] == '{' ? json_loads(typed, 0, &error)
                                                          : json_load_file(typed, 0, &error);
    const char *device, *cause = config ? NULL : error.text;
    json_t *section;
    if (config && !json_is_object(config)) cause = "it is no object";
    json_object_foreach (config, device, section)
        if (!json_is_object(section)) cause = "each key must be a device, with an object";
    if (!cause) return config;
    ort_fail("It takes JSON such as {\"CPU\": {\"NUM_STREAMS\": \"1\"}}, or a file of that.",
             "cannot read load_config: %s", cause);
    json_decref(config);
    return NULL;
}

static void copy_to_option(const json_t *value, const char *key, ort_options *options) {
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)json_integer_value(value));
    if (json_is_string(value) || json_is_integer(value))
        ort_set_option(options, key, json_is_string(value) ? json_string_value(value) : number);
}

bool ort_read_load_config(ort_options *options) {
    json_t *config = parse_config(options), *section;
    const char *device;
    if (!config) return false;
    copy_to_option(json_object_get(json_object_get(config, "CPU"), THREADS), "num_of_threads",
                   options);
    json_object_foreach (config, device, section)
        copy_to_option(json_object_get(section, "CACHE_DIR"), "cache_dir", options);
    json_decref(config);
    return true;
}

static const char *name_of(const OrtEpDevice *device) {
    const char *name = ort.GetKeyValue(ort.EpDevice_EpMetadata(device), "ov_device");
    return name ? name : ort_hardware_of(device);
}

/* The plugin lists each device twice: by itself, and as one for AUTO to choose from. */
static ort_devices listed_for(const ort_devices *all, bool for_auto) {
    ort_devices kept = {0};
    for (size_t i = 0; i < all->count; i++)
        if ((strstr(ort.EpDevice_EpName(all->items[i]), ".AUTO") != NULL) == for_auto)
            kept.items[kept.count++] = all->items[i];
    return kept;
}

/* "GPU" stands for "GPU.0" too. */
static const OrtEpDevice *find_named(const ort_devices *devices, const char *name, size_t length) {
    for (size_t i = 0; i < devices->count; i++) {
        const char *has = name_of(devices->items[i]);
        if (strncasecmp(has, name, length) == 0 && (!has[length] || has[length] == '.'))
            return devices->items[i];
    }
    return NULL;
}

static void list_names(const ort_devices *devices, const char *separator, ort_name *names) {
    for (size_t i = 0; i < devices->count; i++)
        list_add(names->text, sizeof names->text, separator, name_of(devices->items[i]));
}

/* `names` are between commas. */
static bool keep_named(const char *names, ort_devices *devices) {
    ort_devices kept = {0};
    for (const char *name = names; *name && kept.count < ORT_MOST_DEVICES;) {
        size_t length = strcspn(name, ",");
        if (!(kept.items[kept.count++] = find_named(devices, name, length))) {
            ort_name found = {""};
            list_names(devices, ", ", &found);
            return ort_fail("Check its driver, or measure on the CPU with --allow-fallback.",
                            "OpenVINO's plugin has no device %.*s (it has: %s)", (int)length, name,
                            found.text);
        }
        name += length + strspn(name + length, ", ");
    }
    if (kept.count) *devices = kept;
    return true;
}

bool ort_choose_openvino_devices(ort_options *options, ort_devices *devices, ort_name *hardware) {
    const char *typed = ort_option(options, "device_type");
    ort_name wanted = ort_make_name(typed ? typed : "");
    ort_remove_option(options, "device_type");
    bool is_auto = strcasecmp(wanted.text, "AUTO") == 0 || !strncasecmp(wanted.text, "AUTO:", 5);
    const char *names = is_auto ? wanted.text + 4 + (wanted.text[4] == ':') : wanted.text;
    *devices = listed_for(devices, is_auto);
    if (!devices->count || strchr(names, ':') || (!is_auto && strchr(names, ',')))
        return ort_fail("It takes one device, or several after AUTO, as in AUTO:GPU,CPU.",
                        "OpenVINO's plugin cannot run on device_type '%s'", wanted.text);
    if (!keep_named(names, devices) || (!is_auto && !ort_choose_device(options, NULL, devices)))
        return false;
    ort_name chosen = {""};
    list_names(devices, ",", &chosen);
    snprintf(hardware->text, sizeof hardware->text, "%s%.58s", is_auto ? "AUTO:" : "", chosen.text);
    return true;
}

static json_t *object_at(json_t *parent, const char *key) {
    if (!json_is_object(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

/* The plugin reads one section: "AUTO", or else the device's whole name, so "GPU.1" would miss
 * what is under "GPU". */
static json_t *section_for(json_t *config, const char *hardware) {
    ort_name whole = ort_make_name(hardware), kind = whole;
    whole.text[strcspn(whole.text, ":")] = kind.text[strcspn(kind.text, ".:")] = '\0';
    json_t *section = object_at(config, whole.text);
    json_object_update_missing(section, json_object_get(config, kind.text));
    return section;
}

static void move_to_properties(ort_options *options, json_t *section) {
    ort_options properties = ort_read_options("openvino_property");
    for (size_t i = 0; i < properties.count; i++)
        if (!json_object_get(section, properties.keys[i]))
            json_object_set_new(section, properties.keys[i], json_string(properties.values[i]));
    ort_free_options(&properties);
    const char *key;
    for (size_t i = 0; (key = host->setting("openvino_option", i)); i++)
        ort_remove_option(options, key);
}

bool ort_write_load_config(const char *hardware, ort_options *options) {
    json_t *config = parse_config(options);
    if (!config) return false;
    json_t *section = section_for(config, hardware);
    const char *cache = ort_option(options, "cache_dir");
    /* The option holds the config's own cache by now, or a trial's empty one. */
    if (cache) json_object_set_new(section, "CACHE_DIR", json_string(cache));
    ort_remove_option(options, "cache_dir");
    move_to_properties(options, section);
    const char *threads = ort_option(options, "num_of_threads");
    if (threads && strstr(hardware, "CPU")) {
        json_t *cpu = ort_equal(hardware, "CPU")
                          ? section
                          : object_at(object_at(section, "DEVICE_PROPERTIES"), "CPU");
        json_object_set_new(cpu, THREADS, json_string(threads));
        ort_remove_option(options, "num_of_threads");
    }
    char *text = json_dumps(config, JSON_COMPACT);
    if (!text) abort();
    ort_set_option(options, "load_config", text);
    free(text);
    json_decref(config);
    return true;
}
