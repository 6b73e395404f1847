/* Latency against throughput. */
#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

void ilap_plot_under_load(ilap_buffer *out, const ilap_result *result);
