/* What a worker needs to be told, beyond a variant's settings. */
#pragma once

#include "plan/engine.h"

/* An engine's `start_worker`. */
void ilap_start_onnxruntime_worker(ilap_arena *arena, const struct ilap_variant *variant,
                                   ilap_command *command, ilap_strings *settings);
