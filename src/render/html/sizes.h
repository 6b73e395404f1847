#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* Each request's time against its size. Nothing unless they differ in size. */
void ilap_plot_sizes(ilap_buffer *out, const ilap_result *result);
