#include "describe.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

device_name vino_uppercase(device_name name) {
    for (char *at = name.text; *at; at++) *at = (char)toupper((unsigned char)*at);
    return name;
}

device_name vino_label_of(const char *device) {
    device_name label = lowercase_name(device);
    label.text[strcspn(label.text, "(")] = '\0';
    if (strncmp(label.text, "gpu.", 4) != 0 || strcmp(label.text, "gpu.0") == 0)
        label.text[strcspn(label.text, ".")] = '\0';
    return label;
}

device_name vino_device_of(const ov_compiled_model_t *compiled) {
    device_name name = lowercase_name(vino_model_property(compiled, "EXECUTION_DEVICES").text);
    for (char *at = name.text; (at = strchr(at, ' '));) *at = '+';
    return name;
}

static vino_text property_of(device_name device, const char *key) {
    return vino_device_property(vino_uppercase(device).text, key);
}

/* A GPU converts these to 32 bits in each call. */
static bool has_wide_input(void) {
    const ilap_tensor *input;
    for (size_t i = 0; (input = host->input(i)); i++)
        if (input->type == ILAP_INT64 || input->type == ILAP_UINT64 || input->type == ILAP_FLOAT64)
            return true;
    return false;
}

/* An NPU and an integrated GPU share the host's memory, and use a request's own tensors in place.
 */
static const char *copies_on(device_name device, bool has_host_inputs) {
    if (has_host_inputs) return "both";
    if (strcmp(vino_label_of(device.text).text, "npu") == 0) return "none";
    if (strcmp(lowercase_name(property_of(device, "DEVICE_TYPE").text).text, "integrated") != 0)
        return "both";
    return has_wide_input() ? "inputs" : "none";
}

void vino_describe(const ov_compiled_model_t *compiled, bool has_host_inputs) {
    device_name devices = vino_device_of(compiled), first = {""}; /* but for the CPU */
    char *rest;
    size_t count = 0;
    bool uses_cpu = strstr(devices.text, "cpu");
    for (const char *device = strtok_r(devices.text, "+", &rest); device;
         device = strtok_r(NULL, "+", &rest), count++) {
        host->placement(vino_label_of(device).text, ILAP_ALL_NODES);
        if (!*first.text && strcmp(device, "cpu") != 0) first = lowercase_name(device);
    }
    if (*first.text) {
        host->note("hardware", property_of(first, "FULL_DEVICE_NAME").text);
        host->note("copies", count > 1 ? "both" : copies_on(first, has_host_inputs));
    }
    vino_text threads = vino_model_property(compiled, VINO_THREADS);
    /* The streams share the threads, and a call runs on one stream. */
    long all = strtol(threads.text, NULL, 10),
         streams = strtol(vino_model_property(compiled, "NUM_STREAMS").text, NULL, 10);
    if (!uses_cpu)
        host->effective("threads", "");
    else if (all > 0)
        report_number("threads", streams > 1 ? (all + streams - 1) / streams : all);
    vino_text precision = vino_model_property(compiled, VINO_PRECISION);
    /* An NPU's compiled model gives back only what was set, and its hardware has only f16. */
    if (!*precision.text && strcmp(first.text, "npu") == 0 && count == 1)
        precision = (vino_text){"f16"};
    host->effective("dtype", strpbrk(precision.text, "0123456789") ? precision.text : "");
    if (*setting("dtype") && !setting_is("dtype", precision.text))
        host->note("dtype_reason",
                   "OpenVINO takes the type as a hint, and passes over one that the device lacks");
    static const char *const noted[][2] = {{"NUM_STREAMS", "streams"},
                                           {"ENABLE_CPU_PINNING", "pins_threads"},
                                           {"PERFORMANCE_HINT", "performance_hint"}};
    for (size_t i = 0; i < COUNT(noted); i++) {
        vino_text value = vino_model_property(compiled, noted[i][0]);
        if (*value.text) host->note(noted[i][1], value.text);
    }
}

bool vino_list_devices(void) {
    ov_available_devices_t found;
    if (!vino_check(vino.ov_core_get_available_devices(vino.core, &found),
                    "OpenVINO cannot list its devices"))
        return false;
    for (size_t i = 0; i < found.size; i++) {
        vino_text name = vino_device_property(found.devices[i], "FULL_DEVICE_NAME");
        for (size_t end = strlen(name.text); end && name.text[end - 1] == ' ';)
            name.text[--end] = '\0';
        char description[3 * sizeof name.text];
        snprintf(description, sizeof description, "%s; %s", name.text,
                 vino_device_property(found.devices[i], "OPTIMIZATION_CAPABILITIES").text);
        host->device(lowercase_name(found.devices[i]).text, description);
    }
    vino.ov_available_devices_free(&found);
    return true;
}
