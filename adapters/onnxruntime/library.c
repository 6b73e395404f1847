#include "library.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_VERSION = 16 };

ort_library ort;

bool ort_fail(const char *hint, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ort.host->fail(message, hint);
    return false;
}

static const char *hint_for(const char *message) {
    static const char *const hints[][2] = {
        {"IR version",
         "The model is newer than this ONNX Runtime. Upgrade it, or name another with --runtime."},
        {"under development and support",
         "The model is newer than this ONNX Runtime. Upgrade it, or name another with --runtime."},
        {"Protobuf parsing failed", "The file is damaged. Download, copy or export it again."},
        {"while running",
         "The inputs may not suit the model. --verbose shows them; --dim and --shape change them."},
    };
    for (size_t i = 0; i < sizeof hints / sizeof hints[0]; i++)
        if (strstr(message, hints[i][0])) return hints[i][1];
    return NULL;
}

bool ort_check(OrtStatus *status, const char *failure) {
    if (!status) return true;
    const char *message = ort.GetErrorMessage(status);
    ort_fail(hint_for(message), "%s: %s", failure, message);
    ort.ReleaseStatus(status);
    return false;
}

void *ort_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) abort();
    return memory;
}

#define ORT_FETCH_SLOT(index, result, name, parameters)                                            \
    memcpy((void *)&ort.name, (const char *)table + (index) * sizeof ort.name, sizeof ort.name);

static void fetch_slots(const OrtApi *table) { ORT_SLOTS_16(ORT_FETCH_SLOT) }

bool ort_load(const ilap_host *host) {
    ort.host = host;
    const char *path = host->setting("runtime", 0);
    if (!path) return ort_fail(NULL, "this adapter is part of inferlap, and no model");
    /* Where it lies, not a copy: it finds its C++ library and its providers beside itself. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return ort_fail(
            "If it needs other libraries, name their folder with --env LD_LIBRARY_PATH=...",
            "cannot load the runtime: %s", dlerror());
    const ort_api_base *(*get_base)(void);
    *(void **)&get_base = dlsym(library, "OrtGetApiBase");
    if (!get_base)
        return ort_fail("--runtime takes libonnxruntime itself, or a folder.",
                        "%s is not ONNX Runtime: it has no OrtGetApiBase", path);

    /* Asking for a table newer than the library prints an error, so the version comes first. */
    ort.version = get_base()->GetVersionString();
    host->runtime("onnxruntime", ort.version);
    long version = strncmp(ort.version, "1.", 2) == 0 ? strtol(ort.version + 2, NULL, 10) : 0;
    const OrtApi *table = version >= OLDEST_VERSION ? get_base()->GetApi(OLDEST_VERSION) : NULL;
    if (!table)
        return ort_fail("Name another build with --runtime.",
                        "ONNX Runtime %s is not supported: inferlap needs 1.%d or a later 1.x",
                        ort.version, OLDEST_VERSION);
    fetch_slots(table);

    const char *failure = "ONNX Runtime cannot start";
    return ort_check(ort.CreateEnv(ORT_LOG_WARNING, "inferlap", &ort.env), failure) &&
           ort_check(ort.DisableTelemetryEvents(ort.env), failure) &&
           ort_check(ort.GetAllocatorWithDefaultOptions(&ort.allocator), failure);
}
