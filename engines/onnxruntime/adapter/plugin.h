/* Plugin providers: registering one, and choosing among its devices. */
#pragma once

#include "names.h"
#include "options.h"

enum { ORT_MOST_DEVICES = 64 };

typedef struct ort_devices {
    size_t count;
    const OrtEpDevice *items[ORT_MOST_DEVICES];
} ort_devices;

/* Of every provider. There are none before 1.22. */
bool ort_list_devices(ort_devices *devices);
/* "CPU", "GPU", "NPU" or "other". */
const char *ort_hardware_of(const OrtEpDevice *device);

/* Registers the plugin that "provider_library" names, if it names one. */
bool ort_register_plugin(void);
/* Those that it added. */
const ort_devices *ort_plugin_devices(void);

/* Keeps one of a provider's devices, which is all that a plugin goes by: the one that "device_id"
 * names, else the first with that `hardware`, else an accelerator before the CPU. */
bool ort_choose_device(const ort_options *options, const char *hardware, ort_devices *devices);
