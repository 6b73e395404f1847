/* Reading the file of a runtime's profiler, a line at a time. */
#pragma once

#include "result/profile.h"

/* Ends the name of an ONNX Runtime event that times a node. */
#define ILAP_KERNEL_SUFFIX "_kernel_time"

/* Adds a launch to the profile. Each of its blocks is one call; the middle half of those by time
 * are read, which leaves out stalls and keeps the nodes' means adding up to the call's. */
bool ilap_read_profile(ilap_arena *arena, const char *path, const ilap_launch_record *launch,
                       ilap_profile *profile, ilap_error *error);

/* "cuda", from ONNX Runtime's "CUDAExecutionProvider". */
const char *ilap_provider_device(ilap_arena *arena, const char *provider);
