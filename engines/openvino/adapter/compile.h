/* Compiling a model for a device, and finding what came of it. */
#pragma once

#include "library.h"

/* `names` are OpenVINO's for the host's inputs. Falls back to the CPU only with --allow-fallback.
 */
bool vino_compile(const ov_model_t *model, const char **names, size_t count,
                  ov_compiled_model_t **compiled);
/* Reads back the devices, the threads and the precision. */
void vino_describe(const ov_compiled_model_t *compiled);
/* In lowercase, with "+" between several. */
device_name vino_device_of(const ov_compiled_model_t *compiled);
bool vino_list_devices(void);
