/* NVIDIA's GPUs, as NVML shows them. What a GPU does not tell is NaN. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"
#include "sensors/nvml_api.h"

typedef struct ilap_gpu {
    const char *name; /* "GPU 0 (NVIDIA H100)", numbered as nvidia-smi numbers them */
    bool admits_one_process;
    ilap_nvml_device handle;
} ilap_gpu;

/* Any more are left out, so that a set of them is the bits of one number. */
enum { ILAP_MOST_GPUS = 64 };
typedef uint64_t ilap_gpu_set;

typedef struct ilap_gpus {
    ilap_gpu *items;
    size_t count;
    const char *absence; /* why there are none */
} ilap_gpus;

static inline ilap_gpu_set ilap_set_of(const ilap_gpu *gpu, const ilap_gpus *gpus) {
    return (ilap_gpu_set)1 << ILAP_INDEX(gpu, gpus);
}

/* Loads NVML, which stays loaded. */
ilap_gpus ilap_find_gpus(ilap_arena *arena);

typedef struct ilap_gpu_process {
    unsigned pid; /* in a container, it may be the one that the host knows it by */
    ilap_gpu_set gpu;
    double memory_bytes;
    bool only_draws; /* as a desktop does, and a model on Vulkan */
} ilap_gpu_process;
typedef ILAP_LIST(ilap_gpu_process) ilap_gpu_processes;

/* One entry for each process on each GPU. */
ilap_gpu_processes ilap_list_gpu_processes(ilap_arena *arena, const ilap_gpus *gpus);

double ilap_free_gpu_bytes(const ilap_gpu *gpu);

/* Since the driver was loaded. It moves in steps, about ten times a second. */
double ilap_read_gpu_joules(const ilap_gpu *gpu);

typedef struct ilap_gpu_condition {
    double clock_mhz, temperature_c;
    double slowdown_c;        /* the temperature from which it lowers its clock */
    const char *throttled_by; /* "heat", "its power limit" or "its hardware"; or NULL */
} ilap_gpu_condition;

ilap_gpu_condition ilap_read_gpu_condition(const ilap_gpu *gpu);
