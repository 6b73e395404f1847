/* Between inferlap's tensors and ONNX Runtime's values. */
#pragma once

#include "library.h"

/* The value uses the tensor's memory, except for strings. The caller releases it, even on failure.
 */
bool ort_wrap_tensor(const ilap_tensor *tensor, const OrtMemoryInfo *memory, OrtValue **value);

/* Passes an output to the host. A sequence or a map goes as its parts: NAME[0], NAME[1], ... */
bool ort_report_value(const char *name, OrtValue *value);
