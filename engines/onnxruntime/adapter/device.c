#include "device.h"

#include "symbols.h"
#include "values.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* cudaMemcpyDefault and hipMemcpyDefault: the addresses tell the direction. */
enum { EITHER_DIRECTION = 4 };

static const char cannot_copy[] = "ONNX Runtime cannot copy between the host and the device";

/* ONNX Runtime copies only for plugins and WebGPU. For the others, the vendor's runtime is reached
 * through the provider's library, which has loaded the right version of it. */
static void find_vendor_calls(const char *provider, ort_device *device) {
    static const char *const cuda[] = {"cudaSetDevice", "cudaMemcpy", "cudaStreamSynchronize"},
                             *const hip[] = {"hipSetDevice", "hipMemcpy", "hipStreamSynchronize"};
    static const struct {
        const char *provider, *library, *const *calls;
    } vendors[] = {{"cuda", "cuda", cuda},
                   {"tensorrt", "cuda", cuda},
                   {"nvtensorrtrtx", "nv_tensorrt_rtx", cuda},
                   {"rocm", "rocm", hip},
                   {"migraphx", "migraphx", hip}};
    for (size_t i = 0; i < COUNT(vendors); i++) {
        if (!ort_equal(provider, vendors[i].provider)) continue;
        void *library =
            dlopen(ort_provider_library(vendors[i].library).text, RTLD_NOW | RTLD_NOLOAD);
        if (!library) return;
        find_optional_symbol(library, vendors[i].calls[0], (void *)&device->choose);
        find_optional_symbol(library, vendors[i].calls[1], (void *)&device->copy);
        find_optional_symbol(library, vendors[i].calls[2], (void *)&device->finish);
        if (!device->choose || !device->finish) device->copy = NULL;
        dlclose(library);
    }
}

static bool allocate_like(OrtAllocator *allocator, const ilap_tensor *like, OrtValue **value) {
    return ort_check(
        ort.CreateTensorAsOrtValue(allocator, like->shape, like->rank, (unsigned)like->type, value),
        "ONNX Runtime cannot allocate a tensor");
}

bool ort_allocate_on_device(const ort_device *device, const ilap_tensor *like, OrtValue **value) {
    return allocate_like(device->allocator, like, value);
}

bool ort_copy_tensor(const ort_device *device, OrtValue *from, OrtValue *to, size_t size_bytes) {
    if (!size_bytes) return true;
    if (!device->copy)
        return ort_check(ort.CopyTensors(ort.env, (const OrtValue *[]){from}, &to, NULL, 1),
                         cannot_copy);
    void *source, *target;
    if (!ort_check(ort.GetTensorMutableData(from, &source), cannot_copy) ||
        !ort_check(ort.GetTensorMutableData(to, &target), cannot_copy))
        return false;
    int code = device->choose(device->id);
    if (!code) code = device->copy(target, source, size_bytes, EITHER_DIRECTION);
    /* A copy from pageable memory returns before it has arrived. */
    if (!code) code = device->finish(NULL);
    return !code ||
           ort_fail(NULL, "a copy between the host and the device failed with error %d", code);
}

static bool fetch_marker(const ort_device *device) {
    return ort_copy_tensor(device, device->marker, device->marker_on_host, sizeof(float));
}

bool ort_open_device(const ort_session *session, ort_device *device) {
    static const ilap_tensor one_number = {.type = ILAP_FLOAT32, .rank = 1, .shape = {1}};
    const OrtMemoryInfo *memory = session->ports.device_memory;
    if (!memory) return false;
    find_vendor_calls(session->provider.text, device);
    device->only_submits = ort_equal(session->provider.text, "webgpu");
    return (device->copy || ort.CopyTensors) &&
           ort_check(ort.MemoryInfoGetId(memory, &device->id), cannot_copy) &&
           ort_check(ort.CreateAllocator(session->handle, memory, &device->allocator),
                     cannot_copy) &&
           allocate_like(device->allocator, &one_number, &device->marker) &&
           allocate_like(ort.allocator, &one_number, &device->marker_on_host) &&
           fetch_marker(device);
}

void ort_close_device(ort_device *device) {
    ort_release_values(&device->marker, 1);
    ort_release_values(&device->marker_on_host, 1);
    if (device->allocator) ort.ReleaseAllocator(device->allocator);
}

bool ort_bring_to_host(const ort_device *device, OrtValue **value) {
    ilap_tensor tensor = {0};
    if (!ort_read_layout(*value, &tensor)) return false;
    /* The check leaves it out, and never reads its data. */
    if (!tensor.type) return true;
    OrtValue *on_device = *value;
    *value = NULL;
    bool copied = allocate_like(ort.allocator, &tensor, value) &&
                  ort_copy_tensor(device, on_device, *value, tensor.size_bytes);
    ort.ReleaseValue(on_device);
    return copied;
}

/* WebGPU has one queue, so the marker comes back only after all that was submitted before it. */
bool ort_await_device(const ort_device *device) {
    return !device->only_submits || fetch_marker(device);
}
