/* Between inferlap's tensors and ONNX Runtime's values. */
#pragma once

#include "library.h"

/* The value uses the tensor's memory, except for strings. The caller releases it, even on failure.
 */
bool ort_wrap_tensor(const ilap_tensor *tensor, const OrtMemoryInfo *memory, OrtValue **value);
