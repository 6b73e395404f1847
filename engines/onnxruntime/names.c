#include "engines/onnxruntime/names.h"

#include <string.h>
#include <strings.h>

#include "core/base/text.h"
#include "core/platform/files.h"

#define SUFFIX "ExecutionProvider"

static const char *const spellings[] = {
    "CPU",      "CUDA", "Tensorrt", "OpenVINO", "CoreML",        "QNN",  "VitisAI", "WebGpu", "Dml",
    "MIGraphX", "ROCM", "Dnnl",     "ACL",      "NvTensorRTRTX", "CANN", "Xnnpack", "ArmNN"};

const char *ilap_full_provider_name(ilap_arena *arena, const char *provider) {
    if (strcasecmp(provider, "trt") == 0) provider = "tensorrt";
    if (strcasecmp(provider, "directml") == 0) provider = "dml";
    for (size_t i = 0; i < ILAP_COUNT(spellings); i++) {
        const char *full = ilap_format(arena, "%s" SUFFIX, spellings[i]);
        if (strcasecmp(provider, spellings[i]) == 0 || strcasecmp(provider, full) == 0) return full;
    }
    return provider;
}

/* "openvino", from "libonnxruntime_providers_openvino_plugin.so.1". */
static const char *name_in_file(ilap_arena *arena, const char *library) {
    static const char *const fillers[] = {"onnxruntime", "providers", "ep", "plugin"};
    const char *file = ilap_path_name(library);
    if (ilap_starts_with(file, "lib")) file += strlen("lib");
    ilap_strings words = ilap_split(arena, ilap_strndup(arena, file, strcspn(file, ".")), '_'),
                 kept = {0}, dropped = {(const char **)fillers, ILAP_COUNT(fillers)};
    ILAP_EACH (word, &words)
        if (**word && !ilap_contains(&dropped, *word)) ILAP_PUSH(arena, &kept, *word);
    return kept.count ? ilap_join(arena, &kept, "") : "plugin";
}

const char *ilap_plugin_name(ilap_arena *arena, const char *library, const char *provider) {
    const char *from_file = ilap_full_provider_name(arena, name_in_file(arena, library)),
               *named = provider ? ilap_full_provider_name(arena, provider) : "CPU" SUFFIX;
    return ilap_ends_with(from_file, SUFFIX) || ilap_equal(named, "CPU" SUFFIX) ? from_file : named;
}

bool ilap_is_plugins_provider(ilap_arena *arena, const char *library, const char *provider) {
    return !provider || ilap_equal(ilap_full_provider_name(arena, provider),
                                   ilap_plugin_name(arena, library, provider));
}
