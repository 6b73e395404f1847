/* `inferlap devices`: the runtimes on this machine, and what they can run on. */
#pragma once

#include "measuring/runner/worker.h"
#include "result/result.h"

extern const ilap_setting_group ilap_devices_settings;

typedef struct ilap_prober {
    ilap_arena *arena;
    const ilap_assignments *settings;
    const char *scratch;
    ilap_worker_observer observer;
    const char *remedy; /* for a machine that has no runtime */
} ilap_prober;

/* Loads each runtime in a worker, and may try each of its devices in another. NULL on bad usage. */
ilap_result *ilap_list_devices(const ilap_prober *p, const char *command, ilap_error *error);
