/* Preloaded, it stretches each of ggml's graphs to PLANT times its own length, by a busy wait. The
 * variable REAL_GGML names libggml-base. */
#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int ggml_backend_sched_graph_compute_async(void *scheduler, void *graph);
int ggml_backend_sched_graph_compute_async(void *scheduler, void *graph) {
    static int (*real)(void *, void *);
    const char *factor = getenv("PLANT");
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): naming the library is its purpose */
    if (!real) *(void **)&real = dlsym(dlopen(getenv("REAL_GGML"), RTLD_NOW), __func__);
    if (!real || !factor) abort();
    double start_s = now_s();
    int status = real(scheduler, graph);
    double end_s = start_s + strtod(factor, NULL) * (now_s() - start_s);
    while (now_s() < end_s) {}
    return status;
}
