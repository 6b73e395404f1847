#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* The settings that `tune` chose, as a device profile. */
void ilap_report_profile(ilap_buffer *out, const ilap_result *result);
