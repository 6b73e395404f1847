/* OpenVINO's devices, and what a compiled model came to. */
#pragma once

#include "library.h"

#define VINO_PRECISION "INFERENCE_PRECISION_HINT"
#define VINO_THREADS "INFERENCE_NUM_THREADS"

/* As OpenVINO spells it. */
device_name vino_uppercase(device_name name);
/* For `ran on`. GPU and GPU.0 are one device, "gpu"; a further one keeps its number, "gpu.1". */
device_name vino_label_of(const char *device);

/* In lowercase, with a plus sign between several. */
device_name vino_device_of(const ov_compiled_model_t *compiled);
/* `has_host_inputs` says that some input is not in a tensor of the request's own. */
void vino_describe(const ov_compiled_model_t *compiled, bool has_host_inputs);
bool vino_list_devices(void);
