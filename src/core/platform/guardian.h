/* Cleaning up after the tool, however it ends: no child outlives it, and its scratch folder goes.
 * On Windows, the folder of a tool that was killed is removed by the next run. */
#pragma once

#include "core/base/error.h"

/* Returns a new private scratch folder, or NULL on failure. Call it before much memory is in use,
 * since it may fork. */
const char *ilap_guardian_start(ilap_arena *arena, ilap_error *error);

/* Has the clean-up done now, and waits for it. */
void ilap_guardian_finish(void);
