#include "providers.h"

#include "built_in.h"
#include "cache.h"
#include "openvino.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROVIDERS = 64 };

/* Those built in, then a plugin's. */
typedef struct {
    size_t count, built_in;
    ort_name full[MOST_PROVIDERS];
    ort_devices devices;
} catalogue;

static size_t index_of(const catalogue *known, const char *provider) {
    size_t index = 0;
    while (index < known->count &&
           !ort_equal(ort_short_name(known->full[index].text).text, provider))
        index++;
    return index;
}

static void add_provider(catalogue *known, const char *full) {
    if (known->count < MOST_PROVIDERS && index_of(known, ort_short_name(full).text) == known->count)
        snprintf(known->full[known->count++].text, sizeof(ort_name), "%s", full);
}

static bool read_catalogue(catalogue *known) {
    const char *failure = "ONNX Runtime cannot list its providers";
    char **names;
    int count;
    *known = (catalogue){0};
    if (!ort_check(ort.GetAvailableProviders(&names, &count), failure)) return false;
    for (int i = 0; i < count; i++) add_provider(known, names[i]);
    known->built_in = known->count;
    if (!ort_check(ort.ReleaseAvailableProviders(names, count), failure) ||
        !ort_list_devices(&known->devices))
        return false;
    for (size_t i = 0; i < known->devices.count; i++)
        add_provider(known, ort.EpDevice_EpName(known->devices.items[i]));
    return true;
}

static ort_name provider_of(const OrtEpDevice *device) {
    return ort_short_name(ort.EpDevice_EpName(device));
}

ort_name ort_asked_provider(void) {
    const ort_devices *added = ort_plugin_devices();
    if (*setting("provider")) return ort_short_name(setting("provider"));
    if (added->count) return provider_of(added->items[0]);
    return ort_short_name(*setting("plugin_name") ? setting("plugin_name") : "cpu");
}

static bool report_missing(const catalogue *known, const char *provider) {
    char list[MOST_PROVIDERS * sizeof(ort_name)] = "";
    for (size_t i = 0; i < known->count; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? ", " : "",
                 ort_short_name(known->full[i].text).text);
    if (host->setting("provider_library", 0) && !ort_plugin_devices()->count)
        return ort_fail("Check its driver, or measure on the CPU with --allow-fallback.",
                        "the provider library found no device that it can use");
    char hint[160];
    snprintf(hint, sizeof hint,
             "Name %s with --runtime, or measure on the CPU with --allow-fallback.",
             ort_equal(provider, "vitisai") ? "AMD's build"
             : ort_equal(provider, "dml")   ? "onnxruntime-directml's build"
                                            : "a build that has it");
    return ort_fail(hint, "this onnxruntime has no %s provider (it has: %s)", provider, list);
}

static ort_devices devices_of(const char *provider, const ort_devices *all) {
    ort_devices own = {0};
    for (size_t i = 0; i < all->count; i++)
        if (ort_equal(provider_of(all->items[i]).text, provider))
            own.items[own.count++] = all->items[i];
    return own;
}

/* QNN goes by its backend, whichever device is appended. On x86, HTP is an emulator. */
static const char *qnn_hardware(const ort_options *options, const char *otherwise) {
    const char *path = ort_option(options, "backend_path"),
               *backend = path ? name_of(path) : ort_option(options, "backend_type");
    if (!backend) backend = otherwise;
    if (!backend) return NULL;
    if (strcasestr(backend, "cpu")) return "CPU";
    if (strcasestr(backend, "gpu")) return "GPU";
    return ilap_cpu_is_x86() ? ORT_EMULATED : "NPU";
}

/* Core ML chooses among these for each operation, and does not say which. */
static const char *coreml_hardware(const ort_options *options) {
    static const char *const units[][2] = {{"CPUOnly", "CPU"},
                                           {"CPUAndGPU", "CPU or GPU"},
                                           {"CPUAndNeuralEngine", "CPU or Neural Engine"}};
    enum { CPU_ONLY_FLAG = 1 };
    const char *flags = ort_option(options, "coreml_flags");
    if (flags && (strtol(flags, NULL, 10) & CPU_ONLY_FLAG)) return "CPU";
    for (size_t i = 0; i < COUNT(units); i++)
        if (ort_equal(ort_option(options, "MLComputeUnits"), units[i][0])) return units[i][1];
    return "CPU, GPU or Neural Engine";
}

/* It refuses a software adapter. A device_id is a GPU's, and outranks the filter. */
static const char *directml_hardware(const ort_options *options) {
    const char *filter =
        ort_option(options, "device_id") ? NULL : ort_option(options, "device_filter");
    return ort_equal(filter, "npu") ? "NPU" : ort_equal(filter, "any") ? "GPU or NPU" : "GPU";
}

/* What the options say that it runs on; NULL if they do not. */
static const char *hardware_in_options(const char *provider, const ort_options *options,
                                       bool is_plugin) {
    if (ort_equal(provider, "qnn")) return qnn_hardware(options, is_plugin ? NULL : "htp");
    if (ort_equal(provider, "openvino")) return ort_option(options, "device_type");
    if (ort_equal(provider, "dml")) return directml_hardware(options);
    return ort_equal(provider, "coreml") ? coreml_hardware(options) : NULL;
}

/* A provider that is built in has no `devices`. */
static bool choose_hardware(const char *provider, ort_options *options, ort_devices *devices,
                            ort_name *hardware) {
    if (devices->count && ort_equal(provider, "openvino"))
        return ort_choose_openvino_devices(options, devices, hardware);
    const char *named = hardware_in_options(provider, options, devices->count > 0);
    if (devices->count && !ort_choose_device(options, named, devices)) return false;
    *hardware = ort_make_name(named            ? named
                              : devices->count ? ort_hardware_of(devices->items[0])
                                               : "");
    return true;
}

/* These providers have thread pools of their own, which --threads should govern too. */
static void share_thread_count(const char *provider, const char *hardware, ort_options *options) {
    bool may_use_cpu = !*hardware || strstr(hardware, "CPU") || ort_equal(hardware, "AUTO");
    const char *key = ort_equal(provider, "openvino") && may_use_cpu ? "num_of_threads"
                      : ort_equal(provider, "xnnpack")               ? "intra_op_num_threads"
                                                                     : NULL;
    if (key) {
        ort_default_option(options, key, setting("threads"));
        host->effective("threads", ort_option(options, key));
    } else if (ort_equal(provider, "dnnl")) {
        /* Its OpenMP reads this as the provider's library is loaded. */
        setenv("OMP_NUM_THREADS", setting("threads"), 0);
        host->effective("threads", getenv("OMP_NUM_THREADS"));
    }
}

static bool append(OrtSessionOptions *session, const char *full, ort_devices *devices,
                   ort_options *options, ort_name *hardware) {
    ort_name name = ort_short_name(full);
    const char *provider = name.text;
    bool is_openvino = ort_equal(provider, "openvino"), has_model = *setting("scratch");
    char failure[128];
    snprintf(failure, sizeof failure, "the %s provider cannot start", provider);
    if (!choose_hardware(provider, options, devices, hardware) ||
        (is_openvino && !ort_read_load_config(options)))
        return false;
    if (has_model) {
        ort_choose_cache(provider, options);
        share_thread_count(provider, hardware->text, options);
    }
    if (!devices->count) return ort_append_built_in(session, full, options, failure);
    if (is_openvino) ort_write_load_config(hardware->text, options);
    return ort_check(ort.SessionOptionsAppendExecutionProvider_V2(session, ort.env, devices->items,
                                                                  devices->count,
                                                                  ORT_OPTION_ARGUMENTS(options)),
                     failure);
}

bool ort_append_provider(OrtSessionOptions *session, const char *provider, ort_name *hardware) {
    catalogue known;
    *hardware = ort_make_name("");
    if (ort_equal(provider, "cpu")) return true;
    if (!read_catalogue(&known)) return false;
    size_t index = index_of(&known, provider);
    if (index == known.count) return report_missing(&known, provider);
    ort_devices devices = devices_of(provider, ort_plugin_devices());
    if (!devices.count && index >= known.built_in) devices = devices_of(provider, &known.devices);
    ort_options options = ort_read_options("provider_option");
    bool added = append(session, known.full[index].text, &devices, &options, hardware);
    ort_free_options(&options);
    return added;
}

bool ort_list_providers(void) {
    catalogue known;
    if (!read_catalogue(&known)) return false;
    for (size_t i = known.count; i-- > 0;)
        host->device(ort_short_name(known.full[i].text).text, NULL);
    for (size_t i = 0; i < known.devices.count; i++) {
        const OrtEpDevice *device = known.devices.items[i];
        /* OpenVINO lists each a second time, for its AUTO. */
        if (strstr(ort.EpDevice_EpName(device), ".AUTO")) continue;
        const OrtHardwareDevice *hardware = ort.EpDevice_Device(device);
        const char *vendor = ort.HardwareDevice_Vendor(hardware);
        char description[160];
        int length = snprintf(description, sizeof description, "%.60s%s%s", vendor,
                              *vendor ? " " : "", ort_hardware_of(device));
        if (ort.HardwareDevice_DeviceId(hardware))
            snprintf(description + length, sizeof description - (size_t)length, " %04x:%04x",
                     ort.HardwareDevice_VendorId(hardware), ort.HardwareDevice_DeviceId(hardware));
        host->device(provider_of(device).text, description);
    }
    return true;
}
