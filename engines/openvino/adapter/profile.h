/* OpenVINO gives each node's mean time over all calls so far, in whole microseconds, and cannot
 * start again. So the means over the later calls are worked out from two readings, which leaves out
 * the first call and most of the warm-up, and each call is shared among the nodes by those. */
#pragma once

#include "library.h"

typedef struct vino_reading {
    ov_profiling_info_list_t nodes;
    size_t calls;
} vino_reading;

typedef struct vino_profile {
    double *calls_us;
    size_t count, capacity;
    vino_reading older, newer; /* after the last two counts of calls that were powers of two */
} vino_profile;

void vino_add_call(vino_profile *profile, double us);
/* Between calls. */
bool vino_take_reading(vino_profile *profile, const ov_infer_request_t *request);
bool vino_write_profile(const vino_profile *profile, const ov_infer_request_t *request,
                        const char *device, const char *path);
void vino_free_profile(vino_profile *profile);
