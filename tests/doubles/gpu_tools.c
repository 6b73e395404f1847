/* Stands in for the CUDA driver and ggml's Metal backend, which need hardware that we lack. It is
 * preloaded into a worker under the driver's name, and GPU_DOUBLE says what it does:
 *
 *   cuda   journals the profiler's start and stop, and each compute
 *   metal  writes a capture where ggml does, if capturing was enabled before the process started
 *   wrong  spoils one element of each result that is read back, from the third on */
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int cuProfilerStart(void);
EXPORTED int cuProfilerStop(void);
EXPORTED bool ggml_backend_is_metal(void *backend);
EXPORTED void ggml_backend_metal_capture_next_compute(void *backend);
EXPORTED int ggml_backend_graph_compute_async(void *backend, void *graph);
EXPORTED void ggml_backend_tensor_get(const void *tensor, void *data, size_t offset, size_t size);

static bool capture_enabled, capture_next;

__attribute__((constructor)) static void read_environment(void) {
    capture_enabled = getenv("METAL_CAPTURE_ENABLED");
}

static bool plays(const char *part) {
    const char *chosen = getenv("GPU_DOUBLE");
    return chosen && strcmp(chosen, part) == 0;
}

static int record(const char *event) {
    FILE *journal = plays("cuda") ? fopen("journal", "a") : NULL;
    if (!journal) return 1;
    fprintf(journal, "%d gpu %s\n", (int)getpid(), event);
    return fclose(journal);
}

int cuProfilerStart(void) { return record("start"); }
int cuProfilerStop(void) { return record("stop"); }

bool ggml_backend_is_metal(void *backend) { return backend && plays("metal"); }
void ggml_backend_metal_capture_next_compute(void *backend) {
    capture_next = backend && capture_enabled;
}

static void *real(const char *name) {
    return dlsym(dlopen("libggml-base.so.0", RTLD_NOW | RTLD_NOLOAD), name);
}

int ggml_backend_graph_compute_async(void *backend, void *graph) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/perf-metal-%d.gputrace", getenv("TMPDIR"), (int)getpid());
    if (capture_next) mkdir(path, 0700);
    capture_next = false;
    record("compute");
    int (*compute)(void *, void *);
    *(void **)&compute = real(__func__);
    return compute(backend, graph);
}

void ggml_backend_tensor_get(const void *tensor, void *data, size_t offset, size_t size) {
    static int reads;
    void (*get)(const void *, void *, size_t, size_t);
    *(void **)&get = real(__func__);
    get(tensor, data, offset, size);
    if (plays("wrong") && ++reads > 2) ((float *)data)[5] = 41;
}
