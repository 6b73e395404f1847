#include "load.h"
#include "links.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static void add_quoted(char *text, size_t capacity, const char *value) {
    list_add(text, capacity, "", "\"");
    for (const char *at = value; *at; at++) {
        char letter[8];
        snprintf(letter, sizeof letter,
                 (unsigned char)*at < ' '    ? "\\u%04x"
                 : *at == '"' || *at == '\\' ? "\\%c"
                                             : "%c",
                 *at);
        list_add(text, capacity, "", letter);
    }
    list_add(text, capacity, "", "\"");
}

static bool is_bare_value(const char *value) {
    return (*value && strspn(value, "-.0123456789") == strlen(value)) ||
           strcmp(value, "true") == 0 || strcmp(value, "false") == 0;
}

/* Sets one value of genai_config.json, by its dotted path. */
static bool set_value(OgaConfig *config, const char *path, const char *value, bool is_bare) {
    char json[2 * PATH_MAX] = "", steps[512], ends[512] = "", *rest, failure[640];
    snprintf(steps, sizeof steps, "%s", path);
    for (const char *step = strtok_r(steps, ".", &rest); step; step = strtok_r(NULL, ".", &rest)) {
        list_add(json, sizeof json, "", "{");
        add_quoted(json, sizeof json, step);
        list_add(json, sizeof json, "", ":");
        list_add(ends, sizeof ends, "", "}");
    }
    if (is_bare)
        list_add(json, sizeof json, "", value);
    else
        add_quoted(json, sizeof json, value);
    list_add(json, sizeof json, "", ends);
    snprintf(failure, sizeof failure, "GenAI refused %s", path);
    return oga_check(oga.OgaConfigOverlay(config, json), failure);
}

#define SESSION "model.decoder.session_options."

/* A key is a path in genai_config.json, or "provider.KEY" for an option of the provider. */
static bool apply_options(OgaConfig *config, const char *provider) {
    engine_option option;
    bool is_applied = true;
    for (size_t i = 0; is_applied && read_engine_option(i, &option); i++) {
        if (strcmp(option.key, SESSION "intra_op_num_threads") == 0)
            host->effective("threads", option.value);
        if (strncmp(option.key, "provider.", 9) != 0)
            is_applied = set_value(config, option.key, option.value, is_bare_value(option.value));
        else if (strcmp(provider, "cpu") != 0)
            is_applied = oga_check(
                oga.OgaConfigSetProviderOption(config, provider, option.key + 9, option.value),
                "GenAI refused a provider's option");
        else
            host->warn("unused_setting", "it runs on the CPU, which takes no provider's option.");
    }
    return is_applied;
}

static bool choose_provider(OgaConfig *config, const char *provider) {
    const char *failure = "GenAI refused the device";
    if (strcmp(provider, lowercase_name(setting("own_provider")).text) == 0) return true;
    return oga_check(oga.OgaConfigClearProviders(config), failure) &&
           (strcmp(provider, "cpu") == 0 ||
            oga_check(oga.OgaConfigAppendProvider(config, provider), failure));
}

static bool load_on(const char *path, const char *provider, OgaModel **model) {
    file_path folder = folder_of(path);
    char profile[PATH_MAX], failure[192];
    snprintf(profile, sizeof profile, "%s" OGA_PROFILE_PREFIX,
             host->folder() ? host->folder() : "");
    snprintf(failure, sizeof failure, "GenAI cannot load the model on %s", provider);
    OgaConfig *config = NULL;
    bool is_loaded = oga_check(oga.OgaCreateConfig(folder.text, &config),
                               "GenAI cannot read the configuration") &&
                     choose_provider(config, provider) &&
                     set_value(config, SESSION "intra_op_num_threads",
                               *setting("threads") ? setting("threads") : "1", true) &&
                     (host->mode() != ILAP_MODE_PROFILE ||
                      set_value(config, SESSION "enable_profiling", profile, false)) &&
                     apply_options(config, provider) &&
                     oga_check(oga.OgaCreateModelFromConfig(config, model), failure);
    if (config) oga.OgaDestroyConfig(config);
    if (is_loaded) host->effective("device", provider);
    return is_loaded;
}

bool oga_load_model(const char *path, OgaModel **model, bool *is_on_device) {
    *is_on_device = false;
    device_name provider = asked_device(*setting("own_provider") ? setting("own_provider") : "cpu");
    /* As llama.cpp calls the CPU, so that one flag serves both. */
    if (strcmp(provider.text, "none") == 0) provider = lowercase_name("cpu");
    if (strcmp(provider.text, "cpu") == 0) return load_on(path, "cpu", model);
    host->asked_for(provider.text);
    *is_on_device = load_on(path, provider.text, model);
    if (*is_on_device) return true;
    if (!setting_is("allow_fallback", "true")) return false;
    host->note("fallback_reason", oga.last_failure);
    return load_on(path, "cpu", model);
}
