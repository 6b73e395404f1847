#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* The median, and any rate, against a swept setting whose values are numbers. There is a curve for
 * each model and each value of the other settings. Nothing where no such setting was swept. */
void ilap_plot_sweep(ilap_buffer *out, const ilap_result *result);
