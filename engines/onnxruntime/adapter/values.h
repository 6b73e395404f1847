/* Between inferlap's tensors and ONNX Runtime's values. */
#pragma once

#include "library.h"

/* The value uses the tensor's memory, except for strings. The caller releases it, even on failure.
 */
bool ort_wrap_tensor(const ilap_tensor *tensor, const OrtMemoryInfo *memory, OrtValue **value);
/* Leaves each NULL. */
void ort_release_values(OrtValue **values, size_t count);

/* Fills in a zeroed tensor's type, shape and size. The type stays 0 if a tensor cannot hold them.
 */
bool ort_read_layout(const OrtValue *value, ilap_tensor *tensor);
bool ort_same_shape(const ilap_tensor *a, const ilap_tensor *b);
/* "1x128" */
typedef struct ort_shape_text {
    char text[128];
} ort_shape_text;
ort_shape_text ort_format_shape(const ilap_tensor *tensor);

/* Passes an output to the host. A sequence or a map goes as its parts: NAME[0], NAME[1], ... */
bool ort_report_value(const char *name, OrtValue *value);
