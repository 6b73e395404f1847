/* A profile in the HTML page and in --trace. */
#pragma once

#include "render/text/trace.h"

void ilap_plot_operators(ilap_buffer *out, const ilap_result *result);
void ilap_trace_operators(const ilap_tracer *tracer, const ilap_variant_result *variant);
