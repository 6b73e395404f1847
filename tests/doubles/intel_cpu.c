/* Stands in for an Intel CPU, which OpenVINO's plugin needs and a test machine may lack.
 *
 * It is a plugin that passes everything to the real one, named by REAL_PLUGIN, and tells that one
 * that Intel made the CPU. */
#include "onnxruntime/adapter/slots.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define INDEX(index, result, name, parameters) name = (index),
enum { ORT_SLOTS_22(INDEX) };
/* The real table's length is not told. This is more, and what follows it is never called. */
enum { MOST_SLOTS = 640, INTEL = 0x8086 };

typedef void (*function)(void);

static const ort_api_base *real;
static function table[MOST_SLOTS];

static uint32_t vendor_of(const OrtHardwareDevice *device) {
    unsigned (*type_of)(const OrtHardwareDevice *) =
        (unsigned (*)(const OrtHardwareDevice *))table[HardwareDevice_Type];
    return type_of(device) == ORT_HARDWARE_CPU ? INTEL : 0;
}

static const OrtApi *get_api(uint32_t version) {
    const OrtApi *api = real->GetApi(version);
    if (!api) return NULL;
    memcpy((void *)table, api, sizeof table);
    table[HardwareDevice_VendorId] = (function)vendor_of;
    return (const OrtApi *)table;
}

static void *real_function(const char *name) {
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test names the library */
    return dlsym(dlopen(getenv("REAL_PLUGIN"), RTLD_NOW | RTLD_LOCAL), name);
}

#pragma GCC visibility push(default)
OrtStatus *CreateEpFactories(const char *name, const ort_api_base *base, const void *logger,
                             void **factories, size_t most, size_t *count);
OrtStatus *ReleaseEpFactory(void *factory);
#pragma GCC visibility pop

OrtStatus *CreateEpFactories(const char *name, const ort_api_base *base, const void *logger,
                             void **factories, size_t most, size_t *count) {
    static ort_api_base changed;
    __typeof__(CreateEpFactories) *create;
    *(void **)&create = real_function("CreateEpFactories");
    real = base;
    changed = (ort_api_base){get_api, base->GetVersionString};
    return create(name, &changed, logger, factories, most, count);
}

OrtStatus *ReleaseEpFactory(void *factory) {
    __typeof__(ReleaseEpFactory) *release;
    *(void **)&release = real_function("ReleaseEpFactory");
    return release(factory);
}
