#pragma once

#include <jansson.h>

#include "core/base/buffer.h"
#include "result/result.h"

/* Calls, phases and operators on one timeline, in the Chrome trace format that Perfetto opens. Each
 * variant is a process. */
void ilap_report_trace(ilap_buffer *out, const ilap_result *result);

/* For a view that adds to the trace. */
typedef struct ilap_tracer {
    ilap_buffer *out;
    size_t process, calls_per_block;
} ilap_tracer;

enum { ILAP_CALLS_TRACK = 1, ILAP_EXPERIMENT_TRACK, ILAP_OTHER_THREADS };

/* Takes over `arguments`, which may be NULL. A length that is NaN makes it an instant. */
void ilap_trace_event(const ilap_tracer *t, double track, const char *category, const char *name,
                      double start_ns, double ns, json_t *arguments);
void ilap_name_track(const ilap_tracer *t, double track, const char *name);
void ilap_trace_phases(const ilap_tracer *t, double track, const ilap_moments *phases,
                       double call_start_ns);
