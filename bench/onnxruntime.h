/* The real ONNX Runtime, which the variable REAL_ONNXRUNTIME names, for the benchmarks in C. */
#pragma once

#include "onnxruntime/adapter/slots.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define DECLARE(index, result, name, parameters) result(*name) parameters;
static struct {
    ORT_SLOTS_16(DECLARE)
} real;

#define CONSTANT(ours, theirs, value) ours = (value),
enum { ORT_CONSTANTS(CONSTANT) };

static inline double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static inline const ort_api_base *load_real(void) {
    const ort_api_base *(*get_base)(void) = NULL;
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): naming the library is its purpose */
    void *library = dlopen(getenv("REAL_ONNXRUNTIME"), RTLD_NOW);
    if (library) *(void **)&get_base = dlsym(library, "OrtGetApiBase");
    if (!get_base) {
        fputs("REAL_ONNXRUNTIME does not name the library\n", stderr);
        exit(1);
    }
    void *const *table = (void *const *)get_base()->GetApi(16);
#define FIND(index, result, name, parameters) *(void **)&real.name = table[index];
    ORT_SLOTS_16(FIND)
    return get_base();
}
