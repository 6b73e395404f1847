/* The part of NVML, NVIDIA's management library, that inferlap calls. All of it only reads.
 * Enumerations are declared as `unsigned`, which is their type in the C ABI, and 0 is success.
 * tests/abi/check_nvidia.c holds all of this against the real header. */
#pragma once

typedef struct nvmlDevice_st *ilap_nvml_device;

typedef struct ilap_nvml_memory {
    unsigned long long total, free, used;
} ilap_nvml_memory;

typedef struct ilap_nvml_process {
    unsigned pid;
    unsigned long long usedGpuMemory; /* all ones where the driver does not count it */
    unsigned gpuInstanceId, computeInstanceId;
} ilap_nvml_process;

#ifndef ILAP_HAS_REAL_HEADERS
typedef ilap_nvml_memory nvmlMemory_t;
typedef ilap_nvml_process nvmlProcessInfo_t;
#endif

// clang-format off

/* X(our name, their name, value) */
#define ILAP_NVML_CONSTANTS(X) \
    X(ILAP_NVML_SM_CLOCK, NVML_CLOCK_SM, 1) \
    X(ILAP_NVML_CHIP, NVML_TEMPERATURE_GPU, 0) \
    X(ILAP_NVML_SLOWDOWN, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN, 1) \
    X(ILAP_NVML_ONE_PROCESS, NVML_COMPUTEMODE_EXCLUSIVE_PROCESS, 3) \
    X(ILAP_NVML_POWER_CAP, nvmlClocksEventReasonSwPowerCap, 0x4) \
    X(ILAP_NVML_HARDWARE_SLOWDOWN, nvmlClocksThrottleReasonHwSlowdown, 0x8) \
    X(ILAP_NVML_SOFTWARE_HEAT, nvmlClocksEventReasonSwThermalSlowdown, 0x20) \
    X(ILAP_NVML_HARDWARE_HEAT, nvmlClocksThrottleReasonHwThermalSlowdown, 0x40) \
    X(ILAP_NVML_POWER_BRAKE, nvmlClocksThrottleReasonHwPowerBrakeSlowdown, 0x80)

/* X(name, parameters). CUDA 13 deprecates two, but only new drivers have their successors. */
#define ILAP_NVML_FUNCTIONS(X) \
    X(nvmlInit_v2, (void)) \
    X(nvmlDeviceGetCount_v2, (unsigned *)) \
    X(nvmlDeviceGetHandleByIndex_v2, (unsigned, ilap_nvml_device *)) \
    X(nvmlDeviceGetName, (ilap_nvml_device, char *, unsigned)) \
    X(nvmlDeviceGetComputeMode, (ilap_nvml_device, unsigned *)) \
    X(nvmlDeviceGetMemoryInfo, (ilap_nvml_device, nvmlMemory_t *)) \
    X(nvmlDeviceGetComputeRunningProcesses_v3, (ilap_nvml_device, unsigned *, nvmlProcessInfo_t *)) \
    X(nvmlDeviceGetGraphicsRunningProcesses_v3, (ilap_nvml_device, unsigned *, nvmlProcessInfo_t *)) \
    X(nvmlDeviceGetTotalEnergyConsumption, (ilap_nvml_device, unsigned long long *)) \
    X(nvmlDeviceGetClockInfo, (ilap_nvml_device, unsigned, unsigned *)) \
    X(nvmlDeviceGetTemperature, (ilap_nvml_device, unsigned, unsigned *)) \
    X(nvmlDeviceGetTemperatureThreshold, (ilap_nvml_device, unsigned, unsigned *)) \
    X(nvmlDeviceGetCurrentClocksThrottleReasons, (ilap_nvml_device, unsigned long long *))

// clang-format on
