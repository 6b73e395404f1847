#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* Which settings mattered, and what latency is traded for. */
void ilap_plot_search(ilap_buffer *out, const ilap_result *result);
