#include "measuring/worker/capture.h"

#include <dlfcn.h>

#include "measuring/worker/host.h"
#include "native.h"

/* False if the model has not loaded the driver, or has no context in it. */
static bool tell_cuda(const char *function) {
    void *driver = dlopen(ILAP_CUDA_DRIVER, RTLD_NOW | RTLD_NOLOAD);
    if (!driver) return false;
    int (*call)(void);
    *(void **)&call = dlsym(driver, function);
    bool told = call && call() == 0;
    dlclose(driver);
    return told;
}

static bool capture_one(const ilap_adapter *adapter, void *state, const char *stem) {
    if (adapter->reset && adapter->reset(state)) return false;
    if (adapter->capture) return adapter->capture(state, stem) == 0;
    return adapter->run(state) == 0 && (!adapter->synchronize || adapter->synchronize(state) == 0);
}

bool ilap_capture_calls(const ilap_adapter *adapter, void *state, const char *folder,
                        size_t calls) {
    ilap_arena arena = {0};
    bool bracketed = tell_cuda("cuProfilerStart"), sound = true;
    for (size_t call = 1; sound && call <= calls; call++) {
        sound = capture_one(adapter, state, ilap_format(&arena, "%s/compute-%zu", folder, call));
        ilap_host_send(ILAP_MSG_ALIVE, NULL, 0);
    }
    if (bracketed && tell_cuda("cuProfilerStop")) ilap_worker_host.captured("cuda", NULL);

    const char *path = ilap_format(&arena, "%s/timeline.json", folder);
    if (sound && adapter->timeline) {
        sound = adapter->timeline(state, path, calls) == 0;
        if (sound) ilap_worker_host.captured("timeline", path);
    }
    ilap_arena_free(&arena);
    return sound;
}
