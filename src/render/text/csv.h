#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* One table: a row for each variant, or for each of its pauses, lengths, phases or nodes. */
void ilap_report_csv(ilap_buffer *out, const ilap_result *result);
