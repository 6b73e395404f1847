/* Stands in for NVML and for powercap, which need hardware that we lack. It is preloaded into the
 * tool under NVML's name, and takes its state from the working folder:
 *
 *   drawn      lines of "NANOSECONDS JOULES", which targets add as they work
 *   gpu/PID    the bytes that a process holds of the GPU, for as long as it lives
 *   powercap/  stands for /sys/class/powercap
 *
 * The GPU's counter moves every 100 ms. A zone's moves all the time, and wraps. Each counts all
 * that was drawn, and IDLE_WATTS. These variables set the rest:
 *
 *   GPU_MIB, GPU_MODE, GPU_REASONS, GPU_C   its memory, compute mode, throttling and temperature
 *   GPU_PID_OFFSET                          added to each process's number, as outside a container
 *   GPU_SLEEPS_MS                           its clock falls when nothing was drawn for this long
 *   COUNTER                                 "closed", "stuck" or "none" */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "sensors/nvml_api.h"

#define EXPORTED __attribute__((visibility("default")))
#define DECLARE(name, parameters) EXPORTED unsigned name parameters;
ILAP_NVML_FUNCTIONS(DECLARE)
EXPORTED const char *nvmlErrorString(unsigned status);

#define POWERCAP "/sys/class/powercap"
enum { IDLE_WATTS = 20, STEP_NS = 100000000, WRAPS_AT_JOULES = 200, NOT_SUPPORTED = 3 };

static double number(const char *name, double otherwise) {
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : otherwise;
}

static bool counter_is(const char *fault) {
    const char *chosen = getenv("COUNTER");
    return chosen && strcmp(chosen, fault) == 0;
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double latest_draw_ns;

static double joules_until(double end_ns) {
    double joules = IDLE_WATTS * end_ns / 1e9;
    FILE *drawn = fopen("drawn", "re");
    for (char line[64], *rest; drawn && fgets(line, sizeof line, drawn);) {
        latest_draw_ns = strtod(line, &rest);
        if (latest_draw_ns <= end_ns) joules += strtod(rest, NULL);
    }
    if (drawn) fclose(drawn);
    return counter_is("stuck") ? 1 : joules;
}

static DIR *open_real_folder(const char *path) {
    DIR *(*real)(const char *);
    *(void **)&real = dlsym(RTLD_NEXT, "opendir");
    return real(path);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
EXPORTED DIR *opendir(const char *path) {
    return open_real_folder(strcmp(path, POWERCAP) == 0 ? "powercap" : path);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int open(const char *path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    unsigned mode = va_arg(more, unsigned);
    va_end(more);
    bool is_zone = strncmp(path, POWERCAP, strlen(POWERCAP)) == 0;
    if (is_zone) path = strstr(path, "powercap");
    if (!is_zone || !strstr(path, "/energy_uj"))
        return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    errno = EACCES;
    if (counter_is("closed")) return -1;
    int file = memfd_create("energy_uj", 0);
    dprintf(file, "%.0f\n", 1e6 * fmod(joules_until(now_ns()), WRAPS_AT_JOULES));
    lseek(file, 0, SEEK_SET);
    return file;
}

const char *nvmlErrorString(unsigned status) { return status ? "Not Supported" : "Success"; }
unsigned nvmlInit_v2(void) { return 0; }

unsigned nvmlDeviceGetCount_v2(unsigned *count) {
    *count = 1;
    return 0;
}

unsigned nvmlDeviceGetHandleByIndex_v2(unsigned index, ilap_nvml_device *device) {
    *device = NULL;
    return index;
}

unsigned nvmlDeviceGetName(ilap_nvml_device device, char *name, unsigned size) {
    (void)device;
    snprintf(name, size, "Stand-in");
    return 0;
}

unsigned nvmlDeviceGetComputeMode(ilap_nvml_device device, unsigned *mode) {
    (void)device;
    *mode = (unsigned)number("GPU_MODE", 0);
    return 0;
}

unsigned nvmlDeviceGetComputeRunningProcesses_v3(ilap_nvml_device device, unsigned *count,
                                                 nvmlProcessInfo_t *found) {
    (void)device;
    DIR *folder = open_real_folder("gpu");
    *count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char path[300], bytes[32] = "";
        long pid = strtol(entry->d_name, NULL, 10);
        snprintf(path, sizeof path, "gpu/%s", entry->d_name);
        FILE *file = pid > 0 && kill((pid_t)pid, 0) == 0 ? fopen(path, "re") : NULL;
        if (!file) continue;
        if (fgets(bytes, sizeof bytes, file))
            found[(*count)++] = (nvmlProcessInfo_t){
                (unsigned)(pid + (long)number("GPU_PID_OFFSET", 0)), strtoull(bytes, NULL, 10)};
        fclose(file);
    }
    if (folder) closedir(folder);
    return 0;
}

/* As for a process that both computes and draws. */
unsigned nvmlDeviceGetGraphicsRunningProcesses_v3(ilap_nvml_device device, unsigned *count,
                                                  nvmlProcessInfo_t *found) {
    return nvmlDeviceGetComputeRunningProcesses_v3(device, count, found);
}

unsigned nvmlDeviceGetMemoryInfo(ilap_nvml_device device, nvmlMemory_t *memory) {
    nvmlProcessInfo_t found[16];
    unsigned count;
    nvmlDeviceGetComputeRunningProcesses_v3(device, &count, found);
    *memory = (nvmlMemory_t){.total = (unsigned long long)number("GPU_MIB", 8192) << 20};
    for (unsigned i = 0; i < count; i++) memory->used += found[i].usedGpuMemory;
    memory->free = memory->total > memory->used ? memory->total - memory->used : 0;
    return 0;
}

unsigned nvmlDeviceGetTotalEnergyConsumption(ilap_nvml_device device,
                                             unsigned long long *millijoules) {
    (void)device;
    *millijoules = (unsigned long long)(1000 * joules_until(STEP_NS * floor(now_ns() / STEP_NS)));
    return counter_is("none") ? NOT_SUPPORTED : 0;
}

unsigned nvmlDeviceGetClockInfo(ilap_nvml_device device, unsigned which, unsigned *mhz) {
    (void)device, (void)which;
    joules_until(0);
    *mhz = now_ns() - latest_draw_ns > 1e6 * number("GPU_SLEEPS_MS", INFINITY) ? 300 : 1500;
    return 0;
}

unsigned nvmlDeviceGetTemperature(ilap_nvml_device device, unsigned which, unsigned *celsius) {
    (void)device, (void)which;
    *celsius = (unsigned)number("GPU_C", 50);
    return 0;
}

unsigned nvmlDeviceGetTemperatureThreshold(ilap_nvml_device device, unsigned which,
                                           unsigned *celsius) {
    (void)device, (void)which;
    *celsius = 90;
    return 0;
}

unsigned nvmlDeviceGetCurrentClocksThrottleReasons(ilap_nvml_device device,
                                                   unsigned long long *reasons) {
    (void)device;
    *reasons = (unsigned long long)number("GPU_REASONS", 0);
    return 0;
}
