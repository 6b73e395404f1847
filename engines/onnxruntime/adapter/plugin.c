#include "plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ort_devices added;

const ort_devices *ort_plugin_devices(void) { return &added; }

bool ort_list_devices(ort_devices *devices) {
    const OrtEpDevice *const *all;
    size_t count = 0;
    if (ort.GetEpDevices &&
        !ort_check(ort.GetEpDevices(ort.env, &all, &count), "ONNX Runtime cannot list its devices"))
        return false;
    devices->count = count < ORT_MOST_DEVICES ? count : ORT_MOST_DEVICES;
    for (size_t i = 0; i < devices->count; i++) devices->items[i] = all[i];
    return true;
}

const char *ort_hardware_of(const OrtEpDevice *device) {
    unsigned type = ort.HardwareDevice_Type(ort.EpDevice_Device(device));
    return type == ORT_HARDWARE_CPU   ? "CPU"
           : type == ORT_HARDWARE_GPU ? "GPU"
           : type == ORT_HARDWARE_NPU ? "NPU"
                                      : "other";
}

static bool holds(const ort_devices *devices, const OrtEpDevice *device) {
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i] == device) return true;
    return false;
}

/* Some plugins, such as QNN's, take the name that they are registered under as their own. A
 * provider that is built in holds its name already. */
static bool add_library(const char *name, const char *path) {
    ort_devices before, after;
    char free_name[128];
    bool is_taken = false;
    if (!ort_list_devices(&before)) return false;
    for (size_t i = 0; i < before.count; i++)
        is_taken |= ort_equal(ort.EpDevice_EpName(before.items[i]), name);
    snprintf(free_name, sizeof free_name, "%s%s", name, is_taken ? ".plugin" : "");
    ilap_native_letter *library = ilap_native_path(path);
    bool is_added = ort_check(ort.RegisterExecutionProviderLibrary(ort.env, free_name, library),
                              "ONNX Runtime cannot load the provider library");
    free(library);
    if (!is_added || !ort_list_devices(&after)) return false;
    for (size_t i = 0; i < after.count; i++)
        if (!holds(&before, after.items[i])) added.items[added.count++] = after.items[i];
    return true;
}

/* A wheel may hold CUDA as a plugin, which Python registers on import. */
static bool add_bundled_cuda(void) {
    bool is_asked = ort_equal(ort_short_name(setting("provider")).text, "cuda"),
         is_listing = !*setting("provider") && !*setting("scratch");
    if (!(is_asked || is_listing) || !ort.RegisterExecutionProviderLibrary ||
        !strstr(ort.GetBuildInfoString(), "cuda-plugin-ep="))
        return true;
    return add_library("CUDAExecutionProvider", ort_provider_library("cuda").text) || is_listing ||
           ort_is_on("allow_fallback");
}

bool ort_register_plugin(void) {
    const char *library = host->setting("provider_library", 0);
    if (!library) return add_bundled_cuda();
    if (!ort.RegisterExecutionProviderLibrary)
        return ort_fail("Name a newer build with --runtime.",
                        "plugin providers need ONNX Runtime 1.22, and this is %s", ort.version);
    /* ONNX Runtime would look for a relative path beside its own library. */
    char path[PATH_MAX];
    if (!realpath(library, path))
        return ort_fail(NULL, "--provider-library %s does not exist", library);
    return add_library(setting("plugin_name"), path);
}

/* Where a provider numbers its devices, each has its number among its default options. */
static bool choose_by_number(const char *wanted, ort_devices *devices) {
    char numbers[128] = "";
    for (size_t i = 0; i < devices->count; i++) {
        const OrtKeyValuePairs *defaults = ort.EpDevice_EpOptions(devices->items[i]);
        const char *number = defaults ? ort.GetKeyValue(defaults, "device_id") : NULL;
        if (number) list_add(numbers, sizeof numbers, ", ", number);
        if (!ort_equal(number, wanted)) continue;
        *devices = (ort_devices){1, {devices->items[i]}};
        return true;
    }
    return !*numbers ||
           ort_fail(NULL, "the provider has no device_id %s (it has: %s)", wanted, numbers);
}

static int preference(const OrtEpDevice *device, const char *hardware) {
    const char *has = ort_hardware_of(device);
    return ort_equal(has, hardware) ? 2 : !ort_equal(has, "CPU");
}

bool ort_choose_device(const ort_options *options, const char *hardware, ort_devices *devices) {
    const char *number = ort_option(options, "device_id");
    if (number && !choose_by_number(number, devices)) return false;
    const OrtEpDevice *chosen = devices->items[0];
    for (size_t i = 1; i < devices->count; i++)
        if (preference(devices->items[i], hardware) > preference(chosen, hardware))
            chosen = devices->items[i];
    *devices = (ort_devices){1, {chosen}};
    return true;
}
