#include "openvino.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool ort_read_load_config(ort_options *options) {
    if (*setting("openvino_fault"))
        return ort_fail(
            "It takes JSON such as {\"CPU\": {\"NUM_STREAMS\": \"1\"}}, or a file of that.",
            "cannot read load_config: %s", setting("openvino_fault"));
    ort_options given = ort_read_options("openvino_given");
    for (size_t i = 0; i < given.count; i++)
        ort_set_option(options, given.keys[i], given.values[i]);
    ort_free_options(&given);
    return true;
}

static const char *name_of_device(const OrtEpDevice *device) {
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
        const char *has = name_of_device(devices->items[i]);
        if (strncasecmp(has, name, length) == 0 && (!has[length] || has[length] == '.'))
            return devices->items[i];
    }
    return NULL;
}

static void list_names(const ort_devices *devices, const char *separator, ort_name *names) {
    for (size_t i = 0; i < devices->count; i++)
        list_add(names->text, sizeof names->text, separator, name_of_device(devices->items[i]));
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

static const char *section_for(const ort_options *sections, const char *hardware) {
    ort_name kind = ort_make_name(hardware);
    kind.text[strcspn(kind.text, ".:")] = '\0';
    bool is_auto_with_cpu = ort_equal(kind.text, "AUTO") && strstr(hardware, "CPU");
    const char *section = ort_option(sections, is_auto_with_cpu ? "AUTO:CPU" : hardware);
    if (!section) section = ort_option(sections, kind.text);
    return section ? section : "{}";
}

/* Gives where it ends. It takes at most six bytes for each of the folder's. */
static char *write_cache(char *json, const char *folder) {
    json += sprintf(json, "\"CACHE_DIR\":\"");
    for (const unsigned char *at = (const unsigned char *)folder; *at; at++)
        json += sprintf(json, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    return json + sprintf(json, "\"");
}

void ort_write_load_config(const char *hardware, ort_options *options) {
    ort_options sections = ort_read_options("openvino_section");
    /* The option holds the config's own cache by now, or a trial's empty one. */
    const char *section = section_for(&sections, hardware), *key,
               *cache = ort_option(options, "cache_dir");
    enum { PUNCTUATION = 32 };
    char *text = allocate(
             strlen(hardware) + 6 * (cache ? strlen(cache) : 0) + strlen(section) + PUNCTUATION, 1),
         *end = text + sprintf(text, "{\"%.*s\":{", (int)strcspn(hardware, ":"), hardware);
    if (cache) end = write_cache(end, cache);
    sprintf(end, "%s%s}", cache && !ort_equal(section, "{}") ? "," : "", section + 1);
    ort_set_option(options, "load_config", text);
    free(text);
    ort_free_options(&sections);

    ort_remove_option(options, "cache_dir");
    if (strstr(hardware, "CPU")) ort_remove_option(options, "num_of_threads");
    for (size_t i = 0; (key = host->setting("openvino_option", i)); i++)
        ort_remove_option(options, key);
}
