/* A process that cleans up after the tool, however the tool ends: it kills the process groups that
 * are still watched, and removes the scratch folder. */
#pragma once

#include <sys/types.h>

#include "core/base/error.h"

/* Returns a new private scratch folder, or NULL on failure. Call it before much memory is in use,
 * since the guardian is a fork. */
const char *ilap_guardian_start(ilap_arena *arena, ilap_error *error);

/* These do nothing when there is no guardian. */
void ilap_guardian_watch(pid_t group);
void ilap_guardian_forget(pid_t group);
/* Has the clean-up done now, and waits for it. */
void ilap_guardian_finish(void);
