/* Keeping a contender's worker busy for a sensor. None of these calls is a sample. */
#pragma once

#include "measuring/runner/contender.h"

typedef struct ilap_work {
    bool was_suspended;
    double work_ns, copy_ns;   /* by the device's clock; NaN where not known */
    const char *device_remark; /* what those are, or why they are not known */
} ilap_work;

/* Makes whole calls for about that long, as it makes the timed ones, and counts them in `window`.
 * With requests, it moves on through them.
 * With `times_device` they come one at a time, even where it has streams. False has recorded the
 * variant's failure, or met Ctrl-C. */
bool ilap_work_for(ilap_contender *contender, double wanted_ns, bool times_device,
                   ilap_sensor_window *window, ilap_work *work);
