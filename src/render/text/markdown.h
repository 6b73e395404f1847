#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* For a pull request: the verdict, the tables, the warnings, and what ran. */
void ilap_report_markdown(ilap_buffer *out, const ilap_result *result);
