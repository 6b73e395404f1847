#include "metal.h"

#include "backends.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The backend is either linked in, or a plugin that ggml has already opened. */
static void *find_function(const char *name) {
    void *function = dlsym(RTLD_DEFAULT, name);
    char folder[PATH_MAX], plugin[PATH_MAX + 32];
    if (function || !find_plugin_folder(folder)) return function;
    snprintf(plugin, sizeof plugin, "%s/libggml-metal.so", folder);
    void *handle = dlopen(plugin, RTLD_NOW | RTLD_NOLOAD);
    return handle ? dlsym(handle, name) : NULL;
}

bool arm_metal_capture(ggml_backend_t backend, metal_capture *capture) {
    bool (*is_metal)(ggml_backend_t);
    void (*capture_next)(ggml_backend_t);
    *(void **)&is_metal = find_function("ggml_backend_is_metal");
    *(void **)&capture_next = find_function("ggml_backend_metal_capture_next_compute");
    if (!is_metal || !capture_next || !is_metal(backend)) return false;
    const char *temporary = getenv("TMPDIR");
    for (int i = 0; i < METAL_PLACES; i++) {
        char *place = capture->places[i], suffix[24] = "";
        if (i % 2) snprintf(suffix, sizeof suffix, "-%d", (int)getpid());
        snprintf(place, PATH_MAX, "%s/perf-metal%s.gputrace",
                 i < 2 && temporary ? temporary : "/tmp", suffix);
        if (access(place, F_OK) == 0) *place = '\0';
    }
    capture_next(backend);
    return true;
}

bool collect_metal_capture(const metal_capture *capture, const char *stem) {
    for (int i = 0; i < METAL_PLACES; i++) {
        const char *place = capture->places[i];
        if (!*place || access(place, F_OK) != 0) continue;
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s.gputrace", stem);
        if (rename(place, path) != 0) {
            /* It is a folder, on another volume: it stays there, under a name of its own. */
            snprintf(path, sizeof path, "%.*s/inferlap-%d-%s.gputrace",
                     (int)(strrchr(place, '/') - place), place, (int)getpid(),
                     strrchr(stem, '/') + 1);
            if (rename(place, path) != 0) return fail(NULL, "cannot move the capture %s", place);
        }
        host->captured("metal", path);
        return true;
    }
    return fail(
        "Remove any perf-metal.gputrace from the temporary folder; Metal does not write over one.",
        "Metal wrote no capture");
}
