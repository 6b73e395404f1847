#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

/* One page that needs no other file, no network and no script. */
void ilap_report_html(ilap_buffer *out, const ilap_result *result);

/* The same for a suite, with links to its jobs' pages: for the folder that has those. */
void ilap_report_index(ilap_buffer *out, const ilap_result *suite);
