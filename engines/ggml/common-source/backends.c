#include "backends.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

ggml_backend_dev_t cpu_device(void) {
    return ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU);
}

void *cpu_function(const char *name) {
    return ggml_backend_reg_get_proc_address(ggml_backend_dev_backend_reg(cpu_device()), name);
}

static void report_features(void) {
    ggml_backend_get_features_t get_features;
    *(void **)&get_features = cpu_function("ggml_backend_get_features");
    if (!get_features) return;
    char list[1024] = "";
    for (const struct ggml_backend_feature *feature =
             get_features(ggml_backend_dev_backend_reg(cpu_device()));
         feature->name; feature++)
        list_add(list, sizeof list, " ", feature->name);
    host->note("cpu_features", list);
}

/* ggml looks for plugins beside the program, which here is not one of that build's. */
bool load_backends(void) {
    static const char *const places[] = {".", "../bin", "ggml", "../libexec"};
    const char *library = setting("runtime"), *slash = strrchr(library, '/');
    for (size_t i = 0; slash && i < COUNT(places) && !cpu_device(); i++) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s/%s", (int)(slash - library), library, places[i]);
        ggml_backend_load_all_from_path(folder);
    }
    if (!cpu_device()) ggml_backend_load_all();
    if (!cpu_device())
        return fail("Keep its libggml-cpu plugins in the folder of its other libraries.",
                    "this build has no CPU backend that loads");
    report_features();
    return true;
}

bool is_gpu(ggml_backend_dev_t device) {
    enum ggml_backend_dev_type type = ggml_backend_dev_type(device);
    return type != GGML_BACKEND_DEVICE_TYPE_CPU && type != GGML_BACKEND_DEVICE_TYPE_ACCEL;
}

void list_devices(void) {
    for (size_t i = 0; i < ggml_backend_dev_count(); i++) {
        ggml_backend_dev_t device = ggml_backend_dev_get(i);
        size_t free_bytes = 0, total_bytes = 0;
        char description[256];
        if (is_gpu(device)) ggml_backend_dev_memory(device, &free_bytes, &total_bytes);
        snprintf(description, sizeof description, total_bytes ? "%s, %zu MiB" : "%s",
                 ggml_backend_dev_description(device), total_bytes >> 20);
        host->device(ggml_backend_dev_name(device), description);
    }
}

void report_gpu(const char *name) {
    ggml_backend_dev_t device = ggml_backend_dev_by_name(name);
    char hardware[64];
    host->asked_for(name);
    if (!device) return;
    const char *description = ggml_backend_dev_description(device),
               *detail = strstr(description, " (");
    snprintf(hardware, sizeof hardware, "%.*s", detail ? (int)(detail - description) : 63,
             description);
    host->note("hardware", hardware);
}

ggml_threadpool_t start_threads(void) {
    ggml_threadpool_t (*create)(struct ggml_threadpool_params *);
    *(void **)&create = cpu_function("ggml_threadpool_new");
    struct ggml_threadpool_params params =
        ggml_threadpool_params_default((int)setting_number("threads"));
    if (*setting("poll")) params.poll = (uint32_t)setting_number("poll");
    return create ? create(&params) : NULL;
}

void end_threads(ggml_threadpool_t threads) {
    void (*destroy)(ggml_threadpool_t);
    *(void **)&destroy = cpu_function("ggml_threadpool_free");
    if (threads && destroy) destroy(threads);
}
