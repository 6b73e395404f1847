#include "providers.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROVIDERS = 64 };

/* Those built in, then a plugin's. */
typedef struct {
    size_t count, built_in;
    ort_name full[MOST_PROVIDERS];
    const OrtEpDevice *const *devices;
    size_t device_count;
} catalogue;

static ort_name plugin_provider;

ort_name ort_short_name(const char *name) {
    static const char *const aliases[][2] = {{"trt", "tensorrt"}, {"directml", "dml"}};
    ort_name shortened = {{0}};
    for (size_t i = 0; name[i] && i + 1 < sizeof shortened.text; i++)
        shortened.text[i] = (char)tolower((unsigned char)name[i]);
    char *suffix = strstr(shortened.text, "executionprovider");
    if (suffix) *suffix = '\0';
    for (size_t i = 0; i < sizeof aliases / sizeof aliases[0]; i++)
        if (ort_equal(shortened.text, aliases[i][0]))
            snprintf(shortened.text, sizeof shortened.text, "%s", aliases[i][1]);
    return shortened;
}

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
        (ort.GetEpDevices &&
         !ort_check(ort.GetEpDevices(ort.env, &known->devices, &known->device_count), failure)))
        return false;
    for (size_t i = 0; i < known->device_count; i++)
        add_provider(known, ort.EpDevice_EpName(known->devices[i]));
    return true;
}

static bool was_listed(const OrtEpDevice *const *earlier, size_t count, const OrtEpDevice *device) {
    for (size_t i = 0; i < count; i++)
        if (earlier[i] == device) return true;
    return false;
}

bool ort_register_plugin(void) {
    const char *library = host->setting("provider_library", 0);
    if (!library) return true;
    if (!ort.RegisterExecutionProviderLibrary)
        return ort_fail("Name a newer build with --runtime.",
                        "plugin providers need ONNX Runtime 1.22, and this is %s", ort.version);
    /* ONNX Runtime would look for a relative path beside its own library. */
    char path[PATH_MAX];
    if (!realpath(library, path))
        return ort_fail(NULL, "--provider-library %s does not exist", library);

    catalogue known;
    const OrtEpDevice *earlier[MOST_PROVIDERS];
    if (!read_catalogue(&known)) return false;
    size_t count = 0;
    for (; count < known.device_count && count < MOST_PROVIDERS; count++)
        earlier[count] = known.devices[count];
    if (!ort_check(ort.RegisterExecutionProviderLibrary(ort.env, "plugin", path),
                   "ONNX Runtime cannot load the provider library") ||
        !read_catalogue(&known))
        return false;
    for (size_t i = known.device_count; i-- > 0;)
        if (!was_listed(earlier, count, known.devices[i]))
            plugin_provider = ort_short_name(ort.EpDevice_EpName(known.devices[i]));
    return true;
}

ort_name ort_asked_provider(void) {
    const char *named = host->setting("provider", 0);
    if (named && *named) return ort_short_name(named);
    if (*plugin_provider.text) return plugin_provider;
    return ort_short_name(host->setting("provider_library", 0) ? "plugin" : "cpu");
}

static const char *hardware_of(const OrtEpDevice *device) {
    unsigned type = ort.HardwareDevice_Type(ort.EpDevice_Device(device));
    return type == ORT_HARDWARE_CPU   ? "CPU"
           : type == ORT_HARDWARE_GPU ? "GPU"
           : type == ORT_HARDWARE_NPU ? "NPU"
                                      : "other";
}

static bool report_missing(const catalogue *known, const char *provider) {
    char list[MOST_PROVIDERS * sizeof(ort_name)] = "";
    for (size_t i = 0; i < known->count; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? ", " : "",
                 ort_short_name(known->full[i].text).text);
    if (host->setting("provider_library", 0) && !*plugin_provider.text)
        return ort_fail("Check its driver, or measure on the CPU with --allow-fallback.",
                        "the provider library found no device that it can use");
    char hint[160];
    snprintf(hint, sizeof hint,
             "Name %s with --runtime, or measure on the CPU with --allow-fallback.",
             ort_equal(provider, "vitisai") ? "AMD's build" : "a build that has it");
    return ort_fail(hint, "this onnxruntime has no %s provider (it has: %s)", provider, list);
}

/* A plugin may offer several devices; an accelerator comes before the CPU. */
static OrtStatus *append_plugin(OrtSessionOptions *session, const catalogue *known,
                                const char *provider, const ort_options *options) {
    const OrtEpDevice *chosen = NULL;
    for (size_t i = 0; i < known->device_count; i++)
        if (ort_equal(ort_short_name(ort.EpDevice_EpName(known->devices[i])).text, provider) &&
            (!chosen || ort_equal(hardware_of(chosen), "CPU")))
            chosen = known->devices[i];
    if (chosen) host->note("hardware", hardware_of(chosen));
    return ort.SessionOptionsAppendExecutionProvider_V2(session, ort.env, &chosen, 1,
                                                        ORT_OPTION_ARGUMENTS(options));
}

static OrtStatus *append_cuda(OrtSessionOptions *session, const ort_options *options) {
    OrtCUDAProviderOptionsV2 *cuda = NULL;
    OrtStatus *status = ort.CreateCUDAProviderOptions(&cuda);
    if (!status) status = ort.UpdateCUDAProviderOptions(cuda, ORT_OPTION_ARGUMENTS(options));
    if (!status) status = ort.SessionOptionsAppendExecutionProvider_CUDA_V2(session, cuda);
    if (cuda) ort.ReleaseCUDAProviderOptions(cuda);
    return status;
}

/* CUDA follows TensorRT, to take the nodes that it leaves, as in the programs that use it. */
static OrtStatus *append_tensorrt(OrtSessionOptions *session, const ort_options *options) {
    OrtTensorRTProviderOptionsV2 *tensorrt = NULL;
    OrtStatus *status = ort.CreateTensorRTProviderOptions(&tensorrt);
    if (!status)
        status = ort.UpdateTensorRTProviderOptions(tensorrt, ORT_OPTION_ARGUMENTS(options));
    if (!status) status = ort.SessionOptionsAppendExecutionProvider_TensorRT_V2(session, tensorrt);
    if (tensorrt) ort.ReleaseTensorRTProviderOptions(tensorrt);
    ort_options same_device = {0};
    if (ort_option(options, "device_id"))
        ort_set_option(&same_device, "device_id", ort_option(options, "device_id"));
    if (!status) status = append_cuda(session, &same_device);
    ort_free_options(&same_device);
    return status;
}

/* Every version of the generic call takes these spellings; newer ones take the full name too. */
static const char *generic_name(const char *full) {
    static const char *const spellings[] = {"AZURE",    "CoreML", "DML",    "JS",
                                            "OpenVINO", "QNN",    "SNPE",   "VitisAI",
                                            "WEBNN",    "WebGPU", "XNNPACK"};
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++)
        if (ort_equal(ort_short_name(spellings[i]).text, ort_short_name(full).text))
            return spellings[i];
    return full;
}

static OrtStatus *append_built_in(OrtSessionOptions *session, const char *provider,
                                  const char *full, const ort_options *options) {
    if (ort_equal(provider, "cuda")) return append_cuda(session, options);
    if (ort_equal(provider, "tensorrt")) return append_tensorrt(session, options);
    if (ort_equal(provider, "openvino") && ort.SessionOptionsAppendExecutionProvider_OpenVINO_V2)
        return ort.SessionOptionsAppendExecutionProvider_OpenVINO_V2(session,
                                                                     ORT_OPTION_ARGUMENTS(options));
    if (ort_equal(provider, "vitisai") && ort.SessionOptionsAppendExecutionProvider_VitisAI)
        return ort.SessionOptionsAppendExecutionProvider_VitisAI(session,
                                                                 ORT_OPTION_ARGUMENTS(options));
    return ort.SessionOptionsAppendExecutionProvider(session, generic_name(full),
                                                     ORT_OPTION_ARGUMENTS(options));
}

bool ort_append_provider(OrtSessionOptions *session, const char *provider,
                         const ort_options *options) {
    catalogue known;
    if (ort_equal(provider, "cpu")) return true;
    if (!read_catalogue(&known)) return false;
    size_t index = index_of(&known, provider);
    if (index == known.count) return report_missing(&known, provider);
    char failure[128];
    snprintf(failure, sizeof failure, "the %s provider cannot start", provider);
    bool from_plugin = index >= known.built_in || ort_equal(provider, plugin_provider.text);
    return ort_check(from_plugin
                         ? append_plugin(session, &known, provider, options)
                         : append_built_in(session, provider, known.full[index].text, options),
                     failure);
}

bool ort_list_providers(void) {
    catalogue known;
    if (!read_catalogue(&known)) return false;
    for (size_t i = known.count; i-- > 0;)
        host->device(ort_short_name(known.full[i].text).text, NULL);
    for (size_t i = 0; i < known.device_count; i++) {
        const OrtHardwareDevice *hardware = ort.EpDevice_Device(known.devices[i]);
        const char *vendor = ort.HardwareDevice_Vendor(hardware);
        char description[160];
        int length = snprintf(description, sizeof description, "%.60s%s%s", vendor,
                              *vendor ? " " : "", hardware_of(known.devices[i]));
        if (ort.HardwareDevice_DeviceId(hardware))
            snprintf(description + length, sizeof description - (size_t)length, " %04x:%04x",
                     ort.HardwareDevice_VendorId(hardware), ort.HardwareDevice_DeviceId(hardware));
        host->device(ort_short_name(ort.EpDevice_EpName(known.devices[i])).text, description);
    }
    return true;
}
