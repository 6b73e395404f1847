#include "measuring/worker/cuda.h"

#include <dlfcn.h>
#include <stdio.h>

#include "core/platform/clock.h"
#include "measuring/worker/cuda_api.h"
#include "measuring/worker/host.h"
#include "native.h"

static struct {
    bool is_found;
    ILAP_CUDA_FUNCTIONS(ILAP_DECLARE_CUDA_FUNCTION)
} cuda;

static bool find_driver(void) {
    void *driver = cuda.is_found ? NULL : dlopen(ILAP_CUDA_DRIVER, RTLD_NOW | RTLD_NOLOAD);
    if (!driver) return cuda.is_found;
    bool found = true;
#define FIND(name, parameters) found &= (*(void **)&cuda.name = dlsym(driver, #name)) != NULL;
    ILAP_CUDA_FUNCTIONS(FIND)
    return cuda.is_found = found;
}

bool ilap_has_loaded_cuda(void) { return dlopen(ILAP_CUDA_DRIVER, RTLD_NOW | RTLD_NOLOAD); }

/* Most programs use each device's primary context, and a few make one of their own. */
static bool has_primary_context(int device) {
    unsigned flags;
    int is_active;
    return cuda.cuDevicePrimaryCtxGetState(device, &flags, &is_active) == 0 && is_active;
}

static ilap_cuda_context current_context(void) {
    ilap_cuda_context context;
    return cuda.cuCtxGetCurrent(&context) == 0 ? context : NULL;
}

static int count_devices(void) {
    int count;
    return cuda.cuDeviceGetCount(&count) == 0 ? count : 0;
}

bool ilap_uses_cuda(void) {
    if (!find_driver()) return false;
    for (int device = count_devices(); device-- > 0;)
        if (has_primary_context(device)) return true;
    return current_context() != NULL;
}

bool ilap_wait_for_cuda(void) {
    ilap_cuda_context current = current_context(), context;
    bool sound = !current || cuda.cuCtxSynchronize() == 0;
    for (int device = count_devices(); device-- > 0;) {
        if (!has_primary_context(device) || cuda.cuDevicePrimaryCtxRetain(&context, device))
            continue;
        if (context != current && cuda.cuCtxPushCurrent_v2(context) == 0) {
            sound &= cuda.cuCtxSynchronize() == 0;
            cuda.cuCtxPopCurrent_v2(&context);
        }
        cuda.cuDevicePrimaryCtxRelease_v2(device);
    }
    return sound;
}

/* 13020 for CUDA 13.2. */
static int driver_version(void) {
    int version = 0;
    cuda.cuDriverGetVersion(&version);
    return version;
}

int ilap_cuda_major_version(void) { return driver_version() / 1000; }

static void note_driver(void) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d", driver_version() / 1000,
             driver_version() % 1000 / 10);
    ilap_worker_host.note("cuda_driver", version);
}

void ilap_finish_cuda_work(uint64_t call_ns) {
    /* Waiting for an idle device takes some microseconds, and now and then far longer. */
    enum { LEAST_LEFT_NS = 100000, LEAST_PARTS_OF_CALL = 10, BLOCKS_IN_A_ROW = 3 };
    static uint64_t blocks, in_a_row;
    /* Looking for a library that is not loaded searches the disk, so that is done ever less often.
     */
    blocks++;
    if ((!cuda.is_found && (blocks & (blocks - 1))) || !ilap_uses_cuda()) return;
    if (blocks == 1) note_driver();
    uint64_t start = ilap_now_ns();
    ilap_wait_for_cuda();
    bool was_left = ilap_now_ns() - start > ILAP_MAX(LEAST_LEFT_NS, call_ns / LEAST_PARTS_OF_CALL);
    in_a_row = was_left ? in_a_row + 1 : 0;
    if (in_a_row == BLOCKS_IN_A_ROW)
        ilap_worker_host.warn("unfinished_on_device",
                              "its calls return while the GPU is still at work, so their times "
                              "leave that work out. Wait for it, in the target's synchronize.");
}
