/* Plots of every call. Each adds nothing where there are none. */
#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

void ilap_plot_histograms(ilap_buffer *out, const ilap_result *result, const char *title);
void ilap_plot_calls_over_time(ilap_buffer *out, const ilap_result *result);
