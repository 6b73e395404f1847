/* The GPU's own timestamps of each kernel and copy, whatever runtime launched them. Tracing slows
 * the launches, so it is never on during a timed call. */
#pragma once

#include "measuring/protocol/protocol.h"

/* For a process that uses CUDA. The library is one that is loaded already, or on the loader's path,
 * or in the setting "cupti". */
bool ilap_start_cupti(ilap_error *error);
void ilap_stop_cupti(void);

/* Waits for the device. Gives the time for which any kernel ran, and any copy to or from the host,
 * since it was last asked. Neither is known if a record was lost. */
ilap_device_times ilap_take_cupti_times(void);
