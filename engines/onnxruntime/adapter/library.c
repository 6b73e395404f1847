#include "library.h"

#include "messages.h"
#include "symbols.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_VERSION = 16, NEWEST_USED = 24 };

ort_library ort;
static _Thread_local char logged_error[1024];
static _Thread_local bool is_main_thread;

const char *ort_logged_error(void) { return logged_error; }

bool ort_fail(const char *hint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ort.last_failure, sizeof ort.last_failure, format, arguments);
    va_end(arguments);
    host->fail(ort.last_failure, hint);
    return false;
}

bool ort_equal(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

bool ort_is_among(const char *text, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ort_equal(text, list[i])) return true;
    return false;
}

file_path ort_provider_library(const char *name) {
    const char *runtime = setting("runtime");
    file_path path;
    snprintf(path.text, sizeof path.text,
             "%.*s" ILAP_LIBRARY_PREFIX "onnxruntime_providers_%s" ILAP_LIBRARY_SUFFIX,
             (int)(name_of(runtime) - runtime), runtime, name);
    return path;
}

bool ort_succeeds(OrtStatus *status) {
    if (status) ort.ReleaseStatus(status);
    return !status;
}

bool ort_is_on(const char *name) { return setting_is(name, "true"); }

bool ort_check(OrtStatus *status, const char *failure) {
    if (!status) return true;
    char message[sizeof ort.last_failure];
    ort_tidy_message(ort.GetErrorMessage(status), message, sizeof message);
    /* It says this of any provider that fails to start, and logs the real cause. */
    if (strstr(message, "Failed to load shared library") && *logged_error)
        ort_tidy_message(logged_error, message, sizeof message);
    ort_fail(ort_hint_for(message), "%s: %s", failure, message);
    ort.ReleaseStatus(status);
    return false;
}

#define ORT_FETCH_SLOT(index, result, name, parameters)                                            \
    memcpy((void *)&ort.name, (const char *)table + (index) * sizeof ort.name, sizeof ort.name);

static void fetch_slots(const OrtApi *table, long version) {
    ORT_SLOTS_16(ORT_FETCH_SLOT)
    if (version < 17) return;
    ORT_SLOTS_17(ORT_FETCH_SLOT)
    if (version < 18) return;
    ORT_SLOTS_18(ORT_FETCH_SLOT)
    if (version < 22) return;
    ORT_SLOTS_22(ORT_FETCH_SLOT)
    if (version < 23) return;
    ORT_SLOTS_23(ORT_FETCH_SLOT)
    if (version < 24) return;
    ORT_SLOTS_24(ORT_FETCH_SLOT)
}

/* When OpenVINO cannot compile for the NPU it runs on the CPU, and only its log says so. */
static void log_message(void *context, unsigned severity, const char *category, const char *id,
                        const char *location, const char *message) {
    (void)context, (void)category, (void)id;
    char tidied[sizeof ort.last_failure];
    ort_tidy_message(message, tidied, sizeof tidied);
    if (severity > ORT_LOG_WARNING) ort_tidy_message(tidied, logged_error, sizeof logged_error);
    if (strstr(message, "Falling back to OV CPU")) ort.provider_used_cpu = true;
    if (is_main_thread && ort.complaint_count < ORT_MOST_COMPLAINTS && ort_is_about_option(tidied))
        ort_tidy_message(tidied, ort.complaints[ort.complaint_count++], sizeof *ort.complaints);
    fprintf(stderr, "[%s] %s\n", location, tidied);
}

bool ort_load(void) {
    is_main_thread = true;
    void *library = ort.library = open_runtime();
    if (!library) return false;
    const ort_api_base *(*get_base)(void);
    *(void **)&get_base = dlsym(library, "OrtGetApiBase");
    if (!get_base)
        return ort_fail("--runtime takes libonnxruntime itself, or a folder.",
                        "%s is not ONNX Runtime: it has no OrtGetApiBase", setting("runtime"));

    /* Asking for a table newer than the library prints an error, so the version comes first. */
    ort.version = get_base()->GetVersionString();
    host->runtime("onnxruntime", ort.version);
    long version = strncmp(ort.version, "1.", 2) == 0 ? strtol(ort.version + 2, NULL, 10) : 0;
    ort.minor_version = version;
    const OrtApi *table =
        version >= OLDEST_VERSION
            ? get_base()->GetApi((uint32_t)(version < NEWEST_USED ? version : NEWEST_USED))
            : NULL;
    if (!table)
        return ort_fail("Name another build with --runtime.",
                        "ONNX Runtime %s is not supported: inferlap needs 1.%d or a later 1.x",
                        ort.version, OLDEST_VERSION);
    fetch_slots(table, version);

    const char *failure = "ONNX Runtime cannot start";
    return ort_check(ort.CreateEnvWithCustomLogger(log_message, NULL, ORT_LOG_WARNING, "inferlap",
                                                   &ort.env),
                     failure) &&
           ort_check(ort.DisableTelemetryEvents(ort.env), failure) &&
           ort_check(ort.GetAllocatorWithDefaultOptions(&ort.allocator), failure);
}
