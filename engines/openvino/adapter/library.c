#include "library.h"

#include <stdio.h>
#include <string.h>

vino_library vino;

/* A message is a stack of places in OpenVINO's source, with the cause among them. */
static void tidy(const char *message, char *tidied, size_t capacity) {
    *tidied = '\0';
    for (const char *line = message; *line; line += strspn(line, "\n ")) {
        size_t length = strcspn(line, "\n"), used = strlen(tidied);
        bool is_place = strncmp(line, "Exception from ", 15) == 0 ||
                        (strncmp(line, "Check '", 7) == 0 && line[length - 1] == ':');
        if (!is_place)
            snprintf(tidied + used, capacity - used, "%s%.*s", used ? " " : "", (int)length, line);
        line += length;
    }
    if (!*tidied) snprintf(tidied, capacity, "%s", message);
}

static const char *hint_for(const char *message) {
    if (strstr(message, "Unsupported property") || strstr(message, "not supported by"))
        return "--engine-option takes OpenVINO's own names, such as NUM_STREAMS=1.";
    if (strstr(message, "is not registered") || strstr(message, "no supported devices") ||
        strstr(message, "No available"))
        return "'inferlap devices --engine openvino' lists the devices that it has.";
    if (strstr(message, "libOpenCL") || strstr(message, "Plugin compiler is absent"))
        return "Install Intel's driver for that device. 'inferlap devices --engine openvino' lists "
               "those that work.";
    if (strstr(message, "input tensor") && setting_is("static_shapes", "true"))
        return "--static-shapes allows one shape only. Leave it out, or give requests of one size.";
    return NULL;
}

bool vino_check(int status, const char *failure) {
    if (status == 0) return true;
    const char *message = vino.ov_get_last_err_msg();
    char cause[sizeof vino.last_failure / 2];
    if (message && *message)
        tidy(message, cause, sizeof cause);
    else
        snprintf(cause, sizeof cause, "status %d", status);
    if (message) vino.ov_free(message);
    snprintf(vino.last_failure, sizeof vino.last_failure, "%s: %s", failure, cause);
    return fail(hint_for(cause), "%s", vino.last_failure);
}

static vino_text take_text(int status, char *const *value) {
    vino_text copy = {""};
    if (status != 0) return copy;
    snprintf(copy.text, sizeof copy.text, "%s", *value);
    vino.ov_free(*value);
    return copy;
}

vino_text vino_device_property(const char *device, const char *key) {
    char *value = NULL;
    return take_text(vino.ov_core_get_property(vino.core, device, key, &value), &value);
}

vino_text vino_model_property(const ov_compiled_model_t *model, const char *key) {
    char *value = NULL;
    return take_text(vino.ov_compiled_model_get_property(model, key, &value), &value);
}

bool vino_load(void) {
    void *library = open_runtime();
    bool is_whole = library;
#define FIND(result, name, parameters)                                                             \
    is_whole = is_whole && find_symbol(library, #name, (void *)&vino.name, "OpenVINO's C library");
#define FIND_OPTIONAL(result, name, parameters)                                                    \
    find_optional_symbol(library, #name, (void *)&vino.name);
    VINO_FUNCTIONS(FIND)
    ov_version_t version;
    if (!is_whole || !vino_check(vino.ov_get_openvino_version(&version), "OpenVINO has no version"))
        return false;
    VINO_OPTIONAL_FUNCTIONS(FIND_OPTIONAL)
    char number[32];
    snprintf(number, sizeof number, "%.*s", (int)strcspn(version.buildNumber, "-"),
             version.buildNumber);
    host->runtime("openvino", number);
    vino.ov_version_free(&version);
    return vino_check(vino.ov_core_create(&vino.core), "OpenVINO cannot start");
}
