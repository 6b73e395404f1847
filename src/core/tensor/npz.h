/* NumPy's .npz files: zip archives of .npy files. */
#pragma once

#include "core/platform/files.h"
#include "core/tensor/tensor.h"

/* Adds the arrays in the order stored, each under its name. */
bool ilap_read_npz(ilap_arena *arena, ilap_bytes file, ilap_tensors *tensors, ilap_error *error);
