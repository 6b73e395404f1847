#pragma once

#include "base/buffer.h"

#include <jansson.h>

/* Calls, phases and operators on one timeline, in the Chrome trace format that Perfetto opens. Each
 * variant is a process. */
void ilap_report_trace(ilap_buffer *out, const json_t *result);
