/* Where CUDA's tracing library may lie, off the loader's path. */
#pragma once

#include "core/base/arena.h"

/* Its files: first in the environment that holds `runtime`, which may be NULL, then in the usual
 * ones, and in CUDA's toolkit. */
ilap_strings ilap_find_cupti(ilap_arena *arena, const char *runtime);
