#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* Bencher's metric format: a benchmark for each variant, with the figures that `history` follows.
 * Of a history, it has the newest. */
void ilap_report_bmf(ilap_buffer *out, const ilap_result *result);
