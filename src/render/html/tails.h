#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* The median, the mean and the percentiles of all variants, side by side. Adds nothing where there
 * are too few calls for a percentile. */
void ilap_plot_tails(ilap_buffer *out, const ilap_result *result);
