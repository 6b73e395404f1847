#include "backends.h"

#include "native.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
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

/* That of the library which holds this address, with links followed. */
static bool find_folder_of(const void *address, char folder[PATH_MAX]) {
    Dl_info library;
    if (!address || !dladdr(address, &library) || !realpath(library.dli_fname, folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}

bool find_plugin_folder(char folder[PATH_MAX]) {
    return find_folder_of(cpu_function("ggml_backend_set_n_threads"), folder);
}

bool find_broken_plugin(char *cause, size_t capacity) {
    char folder[PATH_MAX], path[2 * PATH_MAX];
    *cause = '\0';
    DIR *listing = find_plugin_folder(folder) ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && !*cause && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (fnmatch(ILAP_LIBRARY_PREFIX "ggml-*" ILAP_PLUGIN_SUFFIX, name, 0) != 0 ||
            strstr(name, "-cpu") || strstr(name, "-blas") || strstr(name, "-base"))
            continue;
        snprintf(path, sizeof path, "%s/%s", folder, name);
        /* One that loads is left loaded, as a backend's threads may outlive it. */
        if (!dlopen(path, RTLD_NOW | RTLD_LOCAL))
            snprintf(cause, capacity, "its %s does not load: %s", name, dlerror());
    }
    if (listing) closedir(listing);
    return *cause;
}

/* ggml looks for plugins beside the program, which here is not one of that build's. They belong
 * with libggml, which may be installed apart from libllama. engine.c hashes the same places. */
bool load_backends(void) {
    static const char *const places[] = {".", "../bin", "ggml", "../libexec"};
    char own[PATH_MAX];
    /* By name, since on Windows the function's own address is that of a stub in this library. */
    void *function = dlsym(RTLD_DEFAULT, "ggml_backend_load_all");
    bool is_known = find_folder_of(function ? function : (const void *)ggml_backend_load_all, own);
    /* Loading the plugins loads this one too, but a build that has its own linked in loads none. */
    const char *extra = getenv("GGML_BACKEND_PATH");
    if (extra && cpu_device()) ggml_backend_load(extra);
    for (size_t i = 0; is_known && i < COUNT(places) && !cpu_device(); i++) {
        char folder[PATH_MAX + 16];
        snprintf(folder, sizeof folder, "%s/%s", own, places[i]);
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
