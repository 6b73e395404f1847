/* Tensors in a device's memory: making them, and copying to and from them. */
#pragma once

#include "session.h"

typedef struct ort_device {
    OrtAllocator *allocator;
    /* CUDA's or HIP's own calls, where the provider is built on one of them. */
    int (*choose)(int id), (*copy)(void *to, const void *from, size_t size, int direction),
        (*finish)(void *stream);
    int id;
    OrtValue *marker, *marker_on_host; /* one number, to see that a copy comes back */
    bool only_submits;                 /* a call returns before its work is done */
} ort_device;

/* False if the session has no port on a device, or nothing here can copy from there. Close it
 * either way, after releasing its tensors. */
bool ort_open_device(const ort_session *session, ort_device *device);
void ort_close_device(ort_device *device);

/* The caller releases the value, even on failure. */
bool ort_allocate_on_device(const ort_device *device, const ilap_tensor *like, OrtValue **value);
/* In either direction. It has ended when this returns, unless the device only submits. */
bool ort_copy_tensor(const ort_device *device, OrtValue *from, OrtValue *to, size_t size_bytes);
/* Replaces a tensor on the device with a copy on the host. */
bool ort_bring_to_host(const ort_device *device, OrtValue **value);
/* Waits for a device that only submits. */
bool ort_await_device(const ort_device *device);
