/* NumPy's .npy files. */
#pragma once

#include "core/platform/files.h"
#include "inferlap/adapter.h"

bool ilap_is_npy(ilap_bytes file);

/* The tensor is a copy, row-major and in native byte order, with an empty name. */
bool ilap_read_npy(ilap_arena *arena, ilap_bytes file, ilap_tensor *tensor, ilap_error *error);
