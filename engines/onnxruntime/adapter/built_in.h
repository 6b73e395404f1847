/* Adding a provider that is built into ONNX Runtime. No one call knows them all. */
#pragma once

#include "options.h"

/* `full` is its name as the build lists it. `failure` leads the message, if it fails. */
bool ort_append_built_in(OrtSessionOptions *session, const char *full, const ort_options *options,
                         const char *failure);
