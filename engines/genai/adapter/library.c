#include "library.h"

#include "native.h"
#include "onnxruntime/adapter/slots.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

oga_library oga;
static const ort_api_base *onnxruntime;

bool oga_try(OgaResult *result) {
    if (result) oga.OgaDestroyResult(result);
    return !result;
}

bool oga_check(OgaResult *result, const char *failure) {
    if (!result) return true;
    snprintf(oga.last_failure, sizeof oga.last_failure, "%s: %s", failure,
             oga.OgaResultGetError(result));
    oga.OgaDestroyResult(result);
    return fail(strstr(oga.last_failure, "Continuous decoding")
                    ? "On this device GenAI takes given tokens only at the start. Time a prompt "
                      "alone, with -n 0 and no -d."
                    : NULL,
                "%s", oga.last_failure);
}

/* GenAI would abort where this fails. */
static bool load_onnxruntime(void) {
    const char *path = getenv("ORT_LIB_PATH");
    if (!path)
        return fail("Run 'pip install onnxruntime'.",
                    "GenAI needs ONNX Runtime, and there is none beside it");
    ilap_prefer_libraries_beside(path);
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the user names their own library
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return fail(NULL, "cannot load the ONNX Runtime that GenAI needs: %s", dlerror());
    const ort_api_base *(*get_base)(void);
    if (!find_symbol(library, "OrtGetApiBase", (void *)&get_base,
                     "a GenAI with a sound ORT_LIB_PATH"))
        return false;
    onnxruntime = get_base();
    host->note("onnxruntime", onnxruntime->GetVersionString());
    return true;
}

bool oga_load(void) {
    /* Newer wheels start an uploader as they load. */
    setenv("ORT_DISABLE_TELEMETRY", "1", 0);
    void *library = load_onnxruntime() ? open_runtime() : NULL;
    bool is_whole = library;
#define FIND(result, name, parameters)                                                             \
    is_whole =                                                                                     \
        is_whole && find_symbol(library, #name, (void *)&oga.name, "a GenAI that is new enough");
    OGA_FUNCTIONS(FIND)
    if (is_whole) host->runtime("genai", setting("runtime_version"));
    return is_whole;
}

bool oga_list_devices(void) {
    enum { OLDEST_VERSION = 16 };
    struct {
#define DECLARE_SLOT(index, result, name, parameters) DECLARE_SYMBOL(result, name, parameters)
        ORT_SLOTS_16(DECLARE_SLOT)
    } api;
    const OrtApi *table = onnxruntime->GetApi(OLDEST_VERSION);
    char **names;
    int count;
    if (!table) return fail(NULL, "its ONNX Runtime is too old");
#define FETCH_SLOT(index, result, name, parameters)                                                \
    memcpy((void *)&api.name, (const char *)table + (index) * sizeof api.name, sizeof api.name);
    ORT_SLOTS_16(FETCH_SLOT)
    if (api.GetAvailableProviders(&names, &count))
        return fail(NULL, "its ONNX Runtime cannot list its providers");
    for (int i = 0; i < count; i++) {
        device_name name = lowercase_name(names[i]);
        char *suffix = strstr(name.text, "executionprovider");
        if (suffix) *suffix = '\0';
        /* That one sends a model to a server, which GenAI cannot use. */
        if (strcmp(name.text, "azure") != 0) host->device(name.text, names[i]);
    }
    return !api.ReleaseAvailableProviders(names, count);
}
