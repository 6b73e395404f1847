/* The engines and devices that this machine has for a model. Each function adds a sentence to
 * `skipped` for what it leaves out. */
#pragma once

#include "plan/offers.h"

/* Those of --engine; or else all that are installed, read the model, and take the user's settings.
 * The model's own engine comes first. */
bool ilap_choose_installed(ilap_arena *arena, const ilap_model *model,
                           const ilap_assignments *settings, ilap_engine_list *engines,
                           ilap_strings *skipped, ilap_error *error);

typedef struct ilap_installed {
    ilap_listed_devices devices;
    ilap_strings accelerators; /* those of them that are worth trying beside the CPU */
} ilap_installed;

/* Asks the runtime, in a worker. One that cannot answer has no devices, and its candidates will
 * show why. */
ilap_installed ilap_look_at_engine(ilap_arena *arena, const ilap_engine *engine,
                                   const ilap_assignments *settings, const char *scratch,
                                   bool wants_accelerators, ilap_strings *skipped);
