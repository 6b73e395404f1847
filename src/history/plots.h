#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* A plot of each series that changed, and of each variant's first, with its levels. */
void ilap_plot_history(ilap_buffer *out, const ilap_result *history);
