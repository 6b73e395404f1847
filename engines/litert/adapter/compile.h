/* Compiling a model for a device, and finding what came of it. */
#pragma once

#include "library.h"

typedef struct lrt_compiled {
    LiteRtCompiledModel handle;
    int device; /* LRT_CPU, LRT_GPU or LRT_NPU */
    bool is_held_to_f32;
    bool is_asked_for_half; /* which it may pass over in silence */
    int pool_threads;       /* XNNPACK's, counted as it starts them; 0 if unknown */
    char gpu_name[128];
} lrt_compiled;

/* The one that --device names. 0 after telling the host why there is none. */
int lrt_asked_device(void);
const char *lrt_device_name(int device);

/* Falls back to the CPU only with --allow-fallback. */
bool lrt_compile(LiteRtModel model, lrt_compiled *compiled);
/* The same model on the same device, but in f32 whatever was asked for. */
bool lrt_compile_in_f32(LiteRtModel model, const lrt_compiled *like, lrt_compiled *compiled);
/* `copies` is noted only if some node is not on the CPU. */
bool lrt_describe(const lrt_compiled *compiled, bool is_half, const char *copies);
bool lrt_list_devices(void);
