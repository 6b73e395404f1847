/* Compiling a model for a device, and finding what came of it. */
#pragma once

#include "library.h"

typedef struct lrt_compiled {
    LiteRtCompiledModel handle;
    int device;             /* LRT_CPU, LRT_GPU or LRT_NPU */
    bool is_asked_for_half; /* which it may pass over in silence */
    char gpu_name[128];
} lrt_compiled;

/* The one that --device names. 0 after telling the host why there is none. */
int lrt_asked_device(void);
const char *lrt_device_name(int device);

/* Falls back to the CPU only with --allow-fallback. */
bool lrt_compile(LiteRtModel model, lrt_compiled *compiled);
/* Whether this worker's calls are profiled: to be shown, or to see which kernels XNNPACK chose. */
bool lrt_is_profiled(const lrt_compiled *compiled);
bool lrt_describe(const lrt_compiled *compiled, bool has_half_kernels);
bool lrt_list_devices(void);
