/* `inferlap devices`: the runtimes on this machine, and what they can run on. */
#pragma once

#include "plan/values.h"
#include "runner/worker.h"

#include <jansson.h>

/* Loads each runtime in a worker, and tries each of its providers in another. The caller owns the
 * result; NULL on bad usage. */
json_t *ilap_experiment_devices(ilap_arena *arena, const char *command, const char *scratch,
                                const ilap_assignments *settings, ilap_worker_observer observer,
                                ilap_error *error);
