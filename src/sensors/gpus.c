#include "sensors/gpus.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "native.h"

#define DECLARE_CONSTANT(ours, theirs, value) ours = (value),
enum { ILAP_NVML_CONSTANTS(DECLARE_CONSTANT) };
enum { MOST_PROCESSES = 1024 };

#define DECLARE_FUNCTION(name, parameters) unsigned(*name) parameters;
static struct {
    const char *(*nvmlErrorString)(unsigned);
    ILAP_NVML_FUNCTIONS(DECLARE_FUNCTION)
} nvml;

/* The CUDA toolkit's stub of the library prints a banner, which would spoil a result on stdout. */
static unsigned start_with_output_on_stderr(void) {
    fflush(stdout);
    int out = dup(STDOUT_FILENO);
    if (out < 0) return nvml.nvmlInit_v2();
    dup2(STDERR_FILENO, STDOUT_FILENO);
    unsigned status = nvml.nvmlInit_v2();
    fflush(stdout);
    dup2(out, STDOUT_FILENO);
    close(out);
    return status;
}

/* NULL, or why it cannot be used. */
static const char *load(ilap_arena *arena) {
    void *library = dlopen(ILAP_NVML_LIBRARY, RTLD_NOW);
    if (!library) return "NVIDIA's driver library, " ILAP_NVML_LIBRARY ", was not found";
#define FIND(name, parameters)                                                                     \
    if (!(*(void **)&nvml.name = dlsym(library, #name)))                                           \
        return "NVIDIA's driver is too old: its NVML lacks " #name;
    FIND(nvmlErrorString, ())
    ILAP_NVML_FUNCTIONS(FIND)
    unsigned status = start_with_output_on_stderr();
    return status
               ? ilap_format(arena, "NVIDIA's NVML cannot start: %s", nvml.nvmlErrorString(status))
               : NULL;
}

ilap_gpus ilap_find_gpus(ilap_arena *arena) {
    ilap_gpus gpus = {ILAP_NEW(arena, ilap_gpu, ILAP_MOST_GPUS), .absence = load(arena)};
    unsigned count = 0;
    if (gpus.absence) return gpus;
    nvml.nvmlDeviceGetCount_v2(&count);
    /* A scheduler may have closed some of them to this user. */
    for (unsigned index = 0; index < count && gpus.count < ILAP_MOST_GPUS; index++) {
        ilap_nvml_device handle;
        char name[96] = "unnamed";
        unsigned mode = 0;
        if (nvml.nvmlDeviceGetHandleByIndex_v2(index, &handle)) continue;
        nvml.nvmlDeviceGetName(handle, name, sizeof name);
        nvml.nvmlDeviceGetComputeMode(handle, &mode);
        gpus.items[gpus.count++] = (ilap_gpu){ilap_format(arena, "GPU %u (%s)", index, name),
                                              mode == ILAP_NVML_ONE_PROCESS, handle};
    }
    if (!gpus.count) gpus.absence = "NVIDIA's NVML shows no GPU";
    return gpus;
}

/* A process that both computes and draws is in both of NVML's lists. */
static void add_process(ilap_arena *arena, ilap_gpu_processes *all, ilap_gpu_process process) {
    ILAP_EACH (known, all)
        if (known->pid == process.pid && known->gpu == process.gpu) return;
    ILAP_PUSH(arena, all, process);
}

ilap_gpu_processes ilap_list_gpu_processes(ilap_arena *arena, const ilap_gpus *gpus) {
    ilap_gpu_processes all = {0};
    ilap_nvml_process found[MOST_PROCESSES];
    ILAP_EACH (gpu, gpus)
        for (int draws = 0; draws < 2; draws++) {
            unsigned count = MOST_PROCESSES;
            if ((draws ? nvml.nvmlDeviceGetGraphicsRunningProcesses_v3
                       : nvml.nvmlDeviceGetComputeRunningProcesses_v3)(gpu->handle, &count, found))
                continue;
            for (const ilap_nvml_process *one = found; one < found + count; one++)
                add_process(arena, &all,
                            (ilap_gpu_process){
                                one->pid, ilap_set_of(gpu, gpus),
                                one->usedGpuMemory == ULLONG_MAX ? NAN : (double)one->usedGpuMemory,
                                draws});
        }
    return all;
}

double ilap_free_gpu_bytes(const ilap_gpu *gpu) {
    ilap_nvml_memory memory;
    return nvml.nvmlDeviceGetMemoryInfo(gpu->handle, &memory) ? NAN : (double)memory.free;
}

double ilap_read_gpu_joules(const ilap_gpu *gpu) {
    unsigned long long millijoules;
    return nvml.nvmlDeviceGetTotalEnergyConsumption(gpu->handle, &millijoules)
               ? NAN
               : (double)millijoules / 1000;
}

static double read_number(unsigned (*get)(ilap_nvml_device, unsigned, unsigned *),
                          const ilap_gpu *gpu, unsigned which) {
    unsigned value;
    return get(gpu->handle, which, &value) ? NAN : (double)value;
}

ilap_gpu_condition ilap_read_gpu_condition(const ilap_gpu *gpu) {
    unsigned long long reasons = 0;
    nvml.nvmlDeviceGetCurrentClocksThrottleReasons(gpu->handle, &reasons);
    return (ilap_gpu_condition){
        read_number(nvml.nvmlDeviceGetClockInfo, gpu, ILAP_NVML_SM_CLOCK),
        read_number(nvml.nvmlDeviceGetTemperature, gpu, ILAP_NVML_CHIP),
        read_number(nvml.nvmlDeviceGetTemperatureThreshold, gpu, ILAP_NVML_SLOWDOWN),
        reasons & (ILAP_NVML_SOFTWARE_HEAT | ILAP_NVML_HARDWARE_HEAT)     ? "heat"
        : reasons & (ILAP_NVML_HARDWARE_SLOWDOWN | ILAP_NVML_POWER_BRAKE) ? "its hardware"
        : reasons & ILAP_NVML_POWER_CAP                                   ? "its power limit"
                                                                          : NULL};
}
