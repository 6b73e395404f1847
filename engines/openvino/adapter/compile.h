/* Compiling a model for a device, and finding what came of it. */
#pragma once

#include "library.h"

/* `names` are OpenVINO's for the host's inputs. Falls back to the CPU only with --allow-fallback.
 */
bool vino_compile(const ov_model_t *model, const char **names, size_t count,
                  ov_compiled_model_t **compiled);
